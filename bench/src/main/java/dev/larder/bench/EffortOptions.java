package dev.larder.bench;

import static java.util.Objects.requireNonNullElse;

import dev.larder.bench.harness.BenchFailure;
import dev.larder.bench.harness.Effort;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options that say how long and how large a run is.
final class EffortOptions {
  @Option(names = "--quick", description = "Short runs on a fifth of the keys.")
  private boolean quick;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "Of each server, and again for each row (3; quick 1.5).")
  private @Nullable Double warmUp;

  @Option(
      names = "--seconds",
      paramLabel = "SECONDS",
      description = "Of each round (1; quick 0.3).")
  private @Nullable Double seconds;

  @Option(
      names = "--rounds",
      paramLabel = "COUNT",
      description = "To take the median of (5; quick 3).")
  private @Nullable Integer rounds;

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description = "Multiplies the numbers of keys (1; quick 0.2).")
  private @Nullable Double scale;

  @Option(names = "--minutes", paramLabel = "MINUTES", description = "Of soak (20; quick 1).")
  private @Nullable Double minutes;

  @Option(
      names = "--cpu-time",
      description =
          "Give rates per second of the server's CPU time, which is steadier on a busy machine.")
  private boolean byCpuTime;

  Effort effort() {
    return new Effort(
        duration(positive("--warm-up", requireNonNullElse(warmUp, quick ? 1.5 : 3))),
        duration(positive("--seconds", requireNonNullElse(seconds, quick ? 0.3 : 1))),
        positive("--rounds", requireNonNullElse(rounds, quick ? 3 : 5)),
        Duration.ofSeconds(quick ? 2 : 10),
        duration(60 * positive("--minutes", requireNonNullElse(minutes, quick ? 1.0 : 20))),
        positive("--scale", requireNonNullElse(scale, quick ? 0.2 : 1)),
        byCpuTime);
  }

  private static <T extends Number> T positive(String option, T value) {
    if (value.doubleValue() > 0) {
      return value;
    }
    throw new BenchFailure(option + " must be over 0, but is " + value + ".");
  }

  private static Duration duration(double seconds) {
    return Duration.ofMillis(Math.round(seconds * 1000));
  }
}
