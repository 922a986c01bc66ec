package dev.larder.cache.testing;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/// Waits for what another thread or process will bring about. The limit is generous, since it is
/// reached only by a test that fails.
public final class Eventually {
  public static final Duration LIMIT = Duration.ofSeconds(40);

  private Eventually() {}

  public static void holds(Callable<Boolean> condition) {
    patiently().until(condition);
  }

  public static void passes(ThrowingRunnable assertion) {
    patiently().ignoreExceptions().untilAsserted(assertion);
  }

  private static ConditionFactory patiently() {
    return Awaitility.await()
        .atMost(LIMIT)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .pollInSameThread()
        .dontCatchUncaughtExceptions();
  }
}
