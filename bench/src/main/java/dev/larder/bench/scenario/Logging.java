package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Contender;
import dev.larder.bench.harness.Effort;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.LoadResult;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.util.Map;
import java.util.function.Function;

/// Writing with the append-only log on, and starting from it. Each server runs alone, since
/// freezing a peer would not stop the child that rewrites its log.
final class Logging implements Scenario {
  private static final long KEYS = 5_000_000;
  private static final String EVERYSEC = "SET with everysec, pipeline 16";
  private static final String ALWAYS = "SET with always, 50 unpipelined writers";
  private static final String REPLAY = "Start from a log of one SET for each key";

  @Override
  public String title() {
    return "The append-only log: five million keys, 100-byte values";
  }

  @Override
  public void run(Bench bench) {
    long keys = bench.effort().scaled(KEYS);
    Load sets = Load.of("SET key:%k %v").valueBytes(100).keys(keys);
    write(bench, EVERYSEC, "everysec", 2, server -> overwrite(server, sets, keys));
    write(bench, ALWAYS, "always", 1, server -> writeUnpipelined(server, sets, bench.effort()));
    if (bench.wants(REPLAY)) {
      Samples<Double> samples = bench.inRounds(contender -> replay(bench, contender, sets, keys));
      var half = new Target.Ratio(0.5);
      bench.report().add(samples.figure(REPLAY, Unit.MILLISECONDS, half, millis -> millis));
    }
  }

  private static void write(
      Bench bench, String row, String fsync, double target, Function<Server, LoadResult> trial) {
    if (bench.wants(row)) {
      var settings = Map.of("appendonly", "yes", "appendfsync", fsync);
      bench
          .report()
          .add(bench.rate(row, target, bench.alone(bench.effort().rounds(), settings, trial)));
    }
  }

  /// As many writes as keys about double the log, so each server pays for a cycle of rewriting.
  private static LoadResult overwrite(Server server, Load sets, long keys) {
    server.fill(sets.forEachKey());
    LoadResult result = server.fill(sets.pipeline(16).times(keys));
    server.require(server.info("aof_current_size") > keys, "kept no log");
    return result;
  }

  private static LoadResult writeUnpipelined(Server server, Load sets, Effort effort) {
    server.run(sets, effort.warmUp());
    LoadResult result = server.run(sets, effort.round().multipliedBy(3));
    server.require(server.info("aof_current_size") > server.keyCount(), "kept no log");
    return result;
  }

  private static double replay(Bench bench, Contender contender, Load sets, long keys) {
    var unrewritten = Map.of("appendonly", "yes", "auto-aof-rewrite-percentage", "0");
    try (Server server = bench.startCold(contender, unrewritten)) {
      server.fill(sets.forEachKey());
      server.call("CONFIG", "SET", "appendonly", "no");
      String folder = server.folder().toString();
      try (Server restarted =
          bench.startCold(contender, Map.of("appendonly", "yes", "dir", folder))) {
        restarted.require(restarted.keyCount() == keys, "lost keys");
        return restarted.startTime().toNanos() / 1e6;
      }
    }
  }
}
