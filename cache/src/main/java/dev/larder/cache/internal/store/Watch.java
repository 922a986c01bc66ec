package dev.larder.cache.internal.store;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.CountDownLatch;

/// Fires once, when a key changes or its changes can no longer be heard.
public final class Watch {
  private final CountDownLatch fired = new CountDownLatch(1);

  Watch() {}

  public boolean hasFired() {
    return fired.getCount() == 0;
  }

  /// Waits until the watch fires or the time is up, and says whether it fired.
  public boolean await(long nanos) throws InterruptedException {
    return fired.await(nanos, NANOSECONDS);
  }

  void fire() {
    fired.countDown();
  }
}
