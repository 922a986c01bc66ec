package dev.larder.engine.insight;

import dev.larder.engine.keyspace.Tap.Use;
import java.util.List;

/// A run of the [UseLog], of four ints to a use.
///
///     | key | millis | lifetime | bytes / 8: 25 bits | level: 5 | use: 2 |
///
/// A use belongs to the sample of one key in `2^level`, and to every denser one.
final class LogPage {
  static final int USES = 4096;
  static final int UNMEASURED = 0;
  static final int HIGHEST_LEVEL = 31;

  private static final List<Use> KINDS = List.of(Use.values());
  private static final int KEY = 0;
  private static final int MILLIS = 1;
  private static final int LIFETIME = 2;
  private static final int DETAILS = 3;
  private static final int INTS = 4;
  private static final int LEVEL_SHIFT = 2;
  private static final int SIZE_SHIFT = 7;
  private static final int BYTES_PER_UNIT = 8;
  private static final long MOST_UNITS = -1 >>> SIZE_SHIFT;

  private final int[] ints = new int[USES * INTS];

  /// The server's counts of all hits and misses, before the page's first use.
  long hitsBefore;

  long missesBefore;

  /// Whether an estimate may be reading it, so that it must not be used again.
  boolean lent;

  @SuppressWarnings("EnumOrdinal")
  void put(int place, int key, int level, Use use, long nowMillis, long lifetimeMillis) {
    ints[place * INTS + KEY] = key;
    ints[place * INTS + MILLIS] = (int) nowMillis;
    ints[place * INTS + LIFETIME] = (int) Math.min(lifetimeMillis, Integer.MAX_VALUE);
    ints[place * INTS + DETAILS] = level << LEVEL_SHIFT | use.ordinal();
  }

  void measure(int place, long bytes) {
    ints[place * INTS + DETAILS] |=
        (int) Math.min(bytes / BYTES_PER_UNIT, MOST_UNITS) << SIZE_SHIFT;
  }

  int key(int place) {
    return ints[place * INTS + KEY];
  }

  /// The low bits of the time, which are good for differences.
  int millis(int place) {
    return ints[place * INTS + MILLIS];
  }

  /// What the key had left, or [Miniature#FOREVER].
  int lifetimeMillis(int place) {
    return ints[place * INTS + LIFETIME];
  }

  int bytes(int place) {
    return (ints[place * INTS + DETAILS] >>> SIZE_SHIFT) * BYTES_PER_UNIT;
  }

  int level(int place) {
    return ints[place * INTS + DETAILS] >>> LEVEL_SHIFT & HIGHEST_LEVEL;
  }

  Use use(int place) {
    return KINDS.get(ints[place * INTS + DETAILS] & ((1 << LEVEL_SHIFT) - 1));
  }
}
