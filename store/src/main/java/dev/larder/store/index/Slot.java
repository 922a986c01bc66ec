package dev.larder.store.index;

/// One word of a bucket: a member's address under a coarse hint of when it is due.
///
///     63       45            0
///     | hint   | address / 8 |
///
/// A hint is the time since its segment's base, rounded down to a float with 14 bits of mantissa.
/// Hints keep the order of times, so a sweep compares them without decoding.
final class Slot {
  static final int NO_HINT = (1 << 19) - 1;

  /// Has no hint, so that sweeps need not tell it apart.
  static final long EMPTY = -1;

  private static final int ADDRESS_BITS = 45;
  private static final int MANTISSA_BITS = 14;

  private Slot() {}

  static long of(long member, int hint) {
    assert member % Long.BYTES == 0 && member >>> (ADDRESS_BITS + 3) == 0
        : "unfit address " + member;
    return (long) hint << ADDRESS_BITS | member >>> 3;
  }

  static long member(long word) {
    return (word & ((1L << ADDRESS_BITS) - 1)) << 3;
  }

  static int hint(long word) {
    return (int) (word >>> ADDRESS_BITS);
  }

  static int hintFor(long dueAt, long base) {
    if (dueAt == HashIndex.NEVER) {
      return NO_HINT;
    }
    long delay = dueAt <= base ? 0 : dueAt - base;
    int shift = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(delay) - MANTISSA_BITS);
    return (int) Math.min(((long) shift << MANTISSA_BITS) + (delay >>> shift), NO_HINT - 1);
  }

  /// The earliest time that has this hint.
  static long earliestFor(int hint, long base) {
    if (hint == NO_HINT) {
      return HashIndex.NEVER;
    }
    if (hint == 0) {
      return 0;
    }
    int shift = Math.max(0, (hint >>> MANTISSA_BITS) - 1);
    return base + ((long) (hint - (shift << MANTISSA_BITS)) << shift);
  }
}
