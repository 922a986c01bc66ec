package dev.larder.bench.harness;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/// Waits for other processes, but not for ever.
public final class Waits {
  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final Duration USUAL_PAUSE = Duration.ofMillis(10);

  private Waits() {}

  public static void await(String what, BooleanSupplier condition) {
    await(what, USUAL_PAUSE, condition);
  }

  public static void await(String what, Duration pause, BooleanSupplier condition) {
    if (!comesTrue(pause, condition)) {
      throw new BenchFailure("Gave up waiting for " + what);
    }
  }

  /// Checks a condition after each pause, and tells whether it held within the limit.
  public static boolean comesTrue(Duration pause, BooleanSupplier condition) {
    for (long startedAt = System.nanoTime(); !condition.getAsBoolean(); Machine.sleep(pause)) {
      if (System.nanoTime() - startedAt > LIMIT.toNanos()) {
        return false;
      }
    }
    return true;
  }
}
