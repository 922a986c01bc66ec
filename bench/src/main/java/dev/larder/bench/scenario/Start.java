package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.time.Duration;
import java.util.Map;

/// The time that a user waits for a server, with its launcher's checks.
final class Start implements Scenario {
  private static final String NAME = "Start to first reply";

  @Override
  public String title() {
    return "Start";
  }

  @Override
  public void run(Bench bench) {
    if (bench.wants(NAME)) {
      Samples<Duration> samples =
          bench.inRounds(
              contender -> {
                try (Server server = bench.startCold(contender, Map.of())) {
                  return server.startTime();
                }
              });
      var target = new Target.Absolute(500);
      bench.report().add(samples.figure(NAME, Unit.MILLISECONDS, target, t -> t.toNanos() / 1e6));
    }
  }
}
