package dev.larder.engine.sorted;

import dev.larder.engine.collection.Members;
import dev.larder.engine.command.CommandException;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.floating.DoubleParser;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/// Scores as commands read and write them.
public final class Scores {
  private static final MathContext SCAN_PRECISION = new MathContext(17, RoundingMode.HALF_EVEN);
  private static final double LEAST_SCAN_EXPONENTIAL = 1e17;
  private static final int LEAST_SCAN_PLAIN_EXPONENT = -4;

  private Scores() {}

  public static double parse(Bytes word) {
    return parse(word, "value is not a valid float");
  }

  public static double parse(Bytes word, String error) {
    double value = DoubleParser.parse(word);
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
      return;
    }
    BigDecimal rounded = new BigDecimal(score).round(SCAN_PRECISION).stripTrailingZeros();
    int exponent = rounded.precision() - rounded.scale() - 1;
    reply.bulk(
        exponent >= LEAST_SCAN_PLAIN_EXPONENT && exponent < SCAN_PRECISION.getPrecision()
            ? rounded.toPlainString()
            : String.format(
                Locale.ROOT,
                "%se%+03d",
                rounded.scaleByPowerOfTen(-exponent).toPlainString(),
                exponent));
  }
}
