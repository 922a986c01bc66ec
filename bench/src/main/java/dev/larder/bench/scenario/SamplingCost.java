package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Effort;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.Median;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Unit;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/// What the sampling behind `INSIGHT` adds to a pipelined `GET`. One process has it on and off by
/// turns, since two would differ by more than that in how they were compiled.
final class SamplingCost implements Scenario {
  private static final int PAIRS_PER_ROUND = 4;
  private static final long READS_TO_FILL = 2_000_000;

  @Override
  public String title() {
    return "The cost of sampling, in the server's CPU time for a GET";
  }

  @Override
  public void run(Bench bench) {
    // The fewer the keys, the larger the share of them in the sample.
    for (long keys : List.of(bench.effort().scaled(Standard.KEYS), 10_000L)) {
      String name = String.format(Locale.ROOT, "Pipeline 64, %,d keys", keys);
      if (bench.wants(name)) {
        try (Server server = bench.startCold(bench.larder(), Map.of())) {
          double percent = measure(server, keys, bench.effort());
          bench.report().add(Figure.alone(name, Unit.PERCENT, 3, percent));
        }
      }
    }
  }

  private static double measure(Server server, long keys, Effort effort) {
    Standard.fill(server, keys);
    Load load = Standard.GET.keys(keys).pipeline(64);
    server.run(load, effort.warmUp());
    Duration turn = effort.round().dividedBy(PAIRS_PER_ROUND / 2);
    // Each goes first by turns, so that a drift in speed favours neither.
    DoubleStream ratios =
        IntStream.range(0, PAIRS_PER_ROUND * effort.rounds())
            .mapToDouble(
                pair ->
                    pair % 2 == 0
                        ? nanos(server, "yes", load, turn) / nanos(server, "no", load, turn)
                        : 1 / (nanos(server, "no", load, turn) / nanos(server, "yes", load, turn)));
    return 100 * (Median.of(ratios) - 1);
  }

  private static double nanos(Server server, String sampling, Load load, Duration time) {
    server.call("CONFIG", "SET", "insight-sampling", sampling);
    // Switching it on starts the sample anew, and it is denser until it has filled once.
    server.fill(load.times(READS_TO_FILL));
    double nanos = server.run(load, time).serverNanosPerRequest();
    boolean sampled = server.call("INSIGHT", "TRAFFIC").field("total").field("reads").asLong() > 0;
    server.require(sampled == sampling.equals("yes"), "did not obey insight-sampling " + sampling);
    return nanos;
  }
}
