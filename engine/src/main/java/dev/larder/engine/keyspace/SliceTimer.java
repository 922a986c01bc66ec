package dev.larder.engine.keyspace;

import java.util.function.LongSupplier;

/// Ends a slice of upkeep that is taking too long. Slices are sized in steps, and a step takes
/// fifty times as long before its code has been compiled.
public final class SliceTimer {
  private static final long LONGEST_SLICE_NANOS = 500_000;

  private final LongSupplier nanoTime;
  private boolean running;
  private long startedNanos;

  public SliceTimer(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /// The time counts from the first [#isUp], so that a slice with no work reads no timer.
  public void reset() {
    running = false;
  }

  public boolean isUp() {
    long now = nanoTime.getAsLong();
    if (!running) {
      running = true;
      startedNanos = now;
    }
    return now - startedNanos > LONGEST_SLICE_NANOS;
  }
}
