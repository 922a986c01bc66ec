package dev.larder.engine.keyspace;

import java.util.function.LongSupplier;

/// Ends a slice of work that is taking too long.
public final class SliceTimer {
  private final LongSupplier nanoTime;
  private final long longestNanos;
  private boolean running;
  private long startedNanos;

  public SliceTimer(LongSupplier nanoTime, long longestNanos) {
    this.nanoTime = nanoTime;
    this.longestNanos = longestNanos;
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
    return now - startedNanos > longestNanos;
  }
}
