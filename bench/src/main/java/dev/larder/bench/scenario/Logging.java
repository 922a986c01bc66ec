package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Contender;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.LoadResult;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.util.Map;

/// Writing with the append-only log on, and starting from it.
final class Logging implements Scenario {
  private static final long KEYS = 5_000_000;
  private static final Load SET = Load.of("SET key:%k %v").valueBytes(100);
  private static final String REPLAY = "Start from a log of one SET for each key";

  /// A round must span several flushes, and a rewrite.
  private static final int LENGTHENING = 5;

  @Override
  public String title() {
    return "The append-only log: 100-byte values";
  }

  @Override
  public void run(Bench bench) {
    Load writes = SET.keys(bench.effort().scaled(KEYS));
    write(bench, "SET with everysec, pipeline 16", "everysec", writes.pipeline(16), 2);
    write(bench, "SET with always, 50 unpipelined writers", "always", writes, 1);
    if (bench.wants(REPLAY)) {
      Samples<Double> samples = bench.inRounds(contender -> replay(bench, contender));
      bench
          .report()
          .add(samples.figure(REPLAY, Unit.MILLISECONDS, new Target.Ratio(0.5), millis -> millis));
    }
  }

  /// Rewrites start as they do by default. Each server runs alone, since freezing a peer would not
  /// stop its child.
  private static void write(Bench bench, String row, String fsync, Load load, double target) {
    if (!bench.wants(row)) {
      return;
    }
    Samples<LoadResult> samples =
        bench.alone(
            bench.effort().rounds(),
            Map.of("appendonly", "yes", "appendfsync", fsync),
            server -> {
              server.run(load, bench.effort().warmUp());
              LoadResult result =
                  server.run(load, bench.effort().round().multipliedBy(LENGTHENING));
              server.require(server.info("aof_current_size") > server.keyCount(), "kept no log");
              return result;
            });
    bench.report().add(bench.rate(row, target, samples));
  }

  private static double replay(Bench bench, Contender contender) {
    long keys = bench.effort().scaled(KEYS);
    var unrewritten = Map.of("appendonly", "yes", "auto-aof-rewrite-percentage", "0");
    try (Server server = bench.startCold(contender, unrewritten)) {
      server.fill(SET.keys(keys).forEachKey());
      server.call("CONFIG", "SET", "appendonly", "no");
      String folder = server.call("CONFIG", "GET", "dir").asList().getLast().asText();
      try (Server restarted =
          bench.startCold(contender, Map.of("appendonly", "yes", "dir", folder))) {
        restarted.require(restarted.keyCount() == keys, "lost keys");
        return restarted.startTime().toNanos() / 1e6;
      }
    }
  }
}
