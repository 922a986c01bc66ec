package dev.larder.cache.internal.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/// Tells a server's time from the local ticker, so that deadlines mean the same in every process
/// however their own clocks are set.
///
/// @param sampleMillis what the server's clock read
/// @param askedAtNanos the local ticker just before it was asked
/// @param errorMillis the most by which this clock runs ahead of the server's
public record ServerClock(long sampleMillis, long askedAtNanos, long errorMillis) {
  public long millisAt(long nanos) {
    return sampleMillis + Math.floorDiv(nanos - askedAtNanos, 1_000_000);
  }

  public long nanosAt(long millis) {
    return askedAtNanos + MILLISECONDS.toNanos(millis - sampleMillis);
  }
}
