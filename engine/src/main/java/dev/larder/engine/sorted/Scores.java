package dev.larder.engine.sorted;

import dev.larder.engine.collection.Members;
import dev.larder.engine.command.CommandException;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.floating.DoubleParser;
import dev.larder.store.floating.GeneralFormat;

/// Scores as commands read and write them.
public final class Scores {
  private static final int SCAN_DIGITS = 17;
  private static final double LEAST_SCAN_EXPONENTIAL = 1e17;

  private Scores() {}

  public static double parse(Bytes word) {
    return parse(word, "value is not a valid float");
  }

  public static double parse(Bytes word, String error) {
    return orReject(DoubleParser.parse(word), error);
  }

  /// Reads as Redis does a range's end or a number to sort by: no digits at all are zero, and what
  /// is out of a double's range is rounded.
  public static double parseLeniently(long address, int length, String error) {
    return length == 0 ? 0 : orReject(DoubleParser.parseSaturating(address, length), error);
  }

  private static double orReject(double value, String error) {
    if (Double.isNaN(value)) {
      throw new CommandException(error);
    }
    return value;
  }

  /// Integers in the order of the scores. The two zeros share one.
  public static long orderKey(double score) {
    long bits = Double.doubleToRawLongBits(score);
    return bits < 0 ? Long.MIN_VALUE - bits : bits;
  }

  /// Starts an array of members. With scores, each is a pair in RESP3 and two elements in RESP2.
  static void startArray(RespWriter reply, long members, boolean withScores) {
    reply.array(withScores && reply.protocol() == 2 ? 2 * members : members);
  }

  /// Writes `count` members, from a rank on or back, as [#startArray] describes.
  static void replyWithRun(
      RespWriter reply,
      SortedSet set,
      long rank,
      long count,
      boolean descending,
      boolean withScores) {
    startArray(reply, count, withScores);
    writeRun(reply, set, rank, count, descending, withScores, withScores && reply.protocol() == 3);
  }

  /// @param paired whether each member is an array of its own
  static void writeRun(
      RespWriter reply,
      SortedSet set,
      long rank,
      long count,
      boolean descending,
      boolean withScores,
      boolean paired) {
    for (long done = 0; done < count; done += Members.STEP) {
      int step = (int) Math.min(count - done, Members.STEP);
      LongList members = set.run(descending ? rank - done - step + 1 : rank + done, step);
      for (int i = 0; i < step; i++) {
        long member = members.get(descending ? step - 1 - i : i);
        if (paired) {
          reply.array(2);
        }
        reply.bulk(set.name(member));
        if (withScores) {
          set.replyWithScore(reply, member);
        }
      }
    }
  }

  /// Writes a score as `ZSCAN` does for a large set, which is as C's `%.17g` does.
  static void replyWithAllDigits(RespWriter reply, double score) {
    if (Double.isInfinite(score)
        || (score == Math.rint(score) && Math.abs(score) < LEAST_SCAN_EXPONENTIAL)) {
      reply.bulkFloating(score);
    } else {
      reply.bulk(GeneralFormat.spell(score, SCAN_DIGITS));
    }
  }
}
