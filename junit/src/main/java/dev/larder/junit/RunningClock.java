package dev.larder.junit;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/// The system's clock, set ahead.
final class RunningClock implements InstantSource {
  private final AtomicLong aheadMillis = new AtomicLong();

  void advance(Duration duration) {
    aheadMillis.addAndGet(duration.toMillis());
  }

  void reset() {
    aheadMillis.set(0);
  }

  @Override
  public long millis() {
    return System.currentTimeMillis() + aheadMillis.get();
  }

  @Override
  public Instant instant() {
    return Instant.now().plusMillis(aheadMillis.get());
  }
}
