package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Effort;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.LoadResult;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.util.Map;
import java.util.stream.IntStream;

/// Keys expire as fast as they are written. Freezing a server would let them pile up, so each runs
/// alone.
final class Churn implements Scenario {
  private static final String RATE = "SET of fresh keys with TTLs of 1 to 5 s, pipeline 16";
  private static final String GROWTH = "Growth of resident memory meanwhile";
  private static final int LONGEST_TTL_SECONDS = 5;
  private static final Target FLAT = new Target.Absolute(10);

  private record Outcome(LoadResult result, double growthPercent) {}

  @Override
  public String title() {
    return "Short lifetimes in steady state";
  }

  @Override
  public void run(Bench bench) {
    if (bench.wants(RATE) || bench.wants(GROWTH)) {
      Effort effort = bench.effort();
      Samples<Outcome> samples =
          bench.alone(effort.rounds(), Map.of(), server -> churn(server, effort));
      bench.report().add(bench.rate(RATE, 2, samples, Outcome::result));
      bench.report().add(samples.figure(GROWTH, Unit.PERCENT, FLAT, Outcome::growthPercent));
    }
  }

  private static Outcome churn(Server server, Effort effort) {
    String[] scripts =
        IntStream.rangeClosed(1, LONGEST_TTL_SECONDS)
            .mapToObj(seconds -> "SET key:%n %v EX " + seconds)
            .toArray(String[]::new);
    Load load = Load.of(scripts).pipeline(16);
    server.run(load, effort.warmUp().plusSeconds(LONGEST_TTL_SECONDS));
    double before = (double) server.residentBytes();
    LoadResult result = server.run(load, effort.patience());
    return new Outcome(result, 100 * (server.residentBytes() / before - 1));
  }
}
