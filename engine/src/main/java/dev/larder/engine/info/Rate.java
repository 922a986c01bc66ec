package dev.larder.engine.info;

import java.util.function.LongSupplier;

/// How fast a counter has grown over the last second or two.
public final class Rate {
  private static final int SAMPLES = 16;

  private final LongSupplier counter;
  private final long[] times = new long[SAMPLES];
  private final long[] counts = new long[SAMPLES];
  private int newest;
  private int size;

  Rate(LongSupplier counter) {
    this.counter = counter;
  }

  public double perSecond() {
    int oldest = Math.floorMod(newest - size + 1, SAMPLES);
    return size < 2
        ? 0
        : (counts[newest] - counts[oldest]) * 1000.0 / (times[newest] - times[oldest]);
  }

  void sample(long nowMillis) {
    long count = counter.getAsLong();
    boolean wentBack = count < counts[newest] || nowMillis <= times[newest];
    size = wentBack ? 1 : Math.min(size + 1, SAMPLES);
    newest = (newest + 1) % SAMPLES;
    times[newest] = nowMillis;
    counts[newest] = count;
  }
}
