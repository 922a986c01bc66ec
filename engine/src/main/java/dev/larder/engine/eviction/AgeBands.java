package dev.larder.engine.eviction;

/// Groups ages, in ticks of the recency clock, into four bands to a doubling.
final class AgeBands {
  private static final int NARROWEST_TICKS = 4;
  private static final int STEP_BITS = 2;
  static final int PER_DOUBLING = 1 << STEP_BITS;

  /// Enough for any age that an entry can show.
  static final int COUNT = 29 * PER_DOUBLING;

  private AgeBands() {}

  static int of(long age) {
    long steps = age / NARROWEST_TICKS + PER_DOUBLING;
    int doublings = Long.SIZE - 1 - Long.numberOfLeadingZeros(steps) - STEP_BITS;
    return Math.min((doublings - 1) * PER_DOUBLING + (int) (steps >>> doublings), COUNT - 1);
  }

  /// The least age in a band.
  static long start(int band) {
    long steps = (long) (PER_DOUBLING + band % PER_DOUBLING) << (band / PER_DOUBLING);
    return (steps - PER_DOUBLING) * NARROWEST_TICKS;
  }

  static long width(int band) {
    return (long) NARROWEST_TICKS << (band / PER_DOUBLING);
  }
}
