package dev.larder.engine.sorted;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.LongArg;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;

/// A stretch of a sorted set. It is first [read][#parse] from two words, and then [found][#locate]
/// in a set as a run of ranks. One object serves call after call.
final class Range {
  /// What the two ends of a range are.
  enum Kind {
    RANK,
    SCORE,
    NAME
  }

  private static final LongArg INDEX = Arg.integer("index");

  private final Bound low = new Bound();
  private final Bound high = new Bound();
  private Kind kind = Kind.RANK;
  private boolean descending;
  private long first;
  private long count;

  /// One end of a range, in whichever of its fields the kind calls for.
  private static final class Bound {
    final Bytes name = new Bytes();
    long index;
    double score;

    /// The first character of a name's word, or of an exclusive score's.
    int mark;
  }

  /// @param start for a descending range, the higher score or name, or the lower index from the top
  Range parse(Kind newKind, Bytes start, Bytes stop, boolean newDescending) {
    kind = newKind;
    descending = newDescending;
    boolean swapped = descending && kind != Kind.RANK;
    parse(swapped ? stop : start, low);
    parse(swapped ? start : stop, high);
    return this;
  }

  Range locate(SortedSet set) {
    long size = set.size();
    long end;
    if (kind == Kind.RANK) {
      long start = low.index < 0 ? Math.max(0, low.index + size) : Math.min(low.index, size);
      long stop =
          high.index < 0 ? Math.max(0, high.index + size + 1) : Math.min(high.index, size - 1) + 1;
      first = descending ? size - stop : start;
      end = descending ? size - start : stop;
    } else {
      first = countBelow(set, low, low.mark == '(');
      end = first == size ? size : countBelow(set, high, high.mark != '(');
    }
    count = Math.max(0, end - first);
    return this;
  }

  /// Skips `offset` members in the range's direction and keeps `most`, or all if that is negative.
  void limit(long offset, long most) {
    long left = offset < 0 ? 0 : Math.max(0, count - offset);
    long kept = most < 0 ? left : Math.min(most, left);
    first += descending ? left - kept : count - left;
    count = kept;
  }

  /// The lowest rank.
  long first() {
    return first;
  }

  long count() {
    return count;
  }

  void reply(RespWriter reply, SortedSet set, boolean withScores) {
    Scores.replyWithRun(
        reply, set, descending ? first + count - 1 : first, count, descending, withScores);
  }

  private long countBelow(SortedSet set, Bound bound, boolean orEqual) {
    if (kind == Kind.SCORE) {
      return bound.score == Double.NEGATIVE_INFINITY && !orEqual
          ? 0
          : bound.score == Double.POSITIVE_INFINITY && orEqual
              ? set.size()
              : set.countBelow(bound.score, orEqual);
    }
    return switch (bound.mark) {
      case '-' -> 0;
      case '+' -> set.size();
      default -> set.countBelow(bound.name, orEqual);
    };
  }

  private void parse(Bytes word, Bound bound) {
    bound.mark = word.isEmpty() ? 0 : word.at(0);
    switch (kind) {
      case RANK -> bound.index = INDEX.parse(word);
      case SCORE -> bound.score = parseScore(word, bound.mark == '(' ? 1 : 0);
      case NAME -> {
        if (bound.mark != '(' && bound.mark != '[' && !word.is("-") && !word.is("+")) {
          throw new CommandException("min or max not valid string range item");
        }
        bound.name.moveTo(word.address() + 1, word.length() - 1);
      }
    }
  }

  private static double parseScore(Bytes word, int skipped) {
    return Scores.parseLeniently(
        word.address() + skipped, word.length() - skipped, "min or max is not a float");
  }
}
