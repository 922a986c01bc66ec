package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Contender;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Report;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/// Saving, starting from the snapshot, and what a save costs a server that is flooded with writes.
final class Snapshotting implements Scenario {
  private static final long KEYS = 5_000_000;
  private static final int VALUE_BYTES = 100;
  private static final String SAVE = "SAVE";
  private static final String START = "Start from the snapshot";
  private static final String MEMORY = "Extra memory during BGSAVE under writes";
  private static final String STALL = "Longest wait during BGSAVE under writes";

  private record Storm(double extraPercent, double longestMillis) {}

  private record Outcome(double saveMillis, Storm storm, double startMillis) {}

  @Override
  public String title() {
    return "Snapshots";
  }

  @Override
  public void run(Bench bench) {
    if (Stream.of(SAVE, START, MEMORY, STALL).noneMatch(bench::wants)) {
      return;
    }
    Samples<Outcome> samples = bench.inRounds(contender -> measure(bench, contender));
    var half = new Target.Ratio(0.5);
    Report report = bench.report();
    report.add(samples.figure(SAVE, Unit.MILLISECONDS, half, Outcome::saveMillis));
    report.add(samples.figure(START, Unit.MILLISECONDS, half, Outcome::startMillis));
    report.add(
        samples.figure(
            MEMORY, Unit.PERCENT, new Target.Absolute(5), o -> o.storm().extraPercent()));
    report.add(samples.figure(STALL, Unit.MILLISECONDS, half, o -> o.storm().longestMillis()));
  }

  private static Outcome measure(Bench bench, Contender contender) {
    long keys = bench.effort().scaled(KEYS);
    Load writes = Load.of("SET key:%k %v").valueBytes(VALUE_BYTES).keys(keys);
    try (Server server = bench.startCold(contender, Map.of())) {
      server.fill(writes.forEachKey());
      Storm storm = saveUnder(writes.pipeline(16), server);
      long startedAt = System.nanoTime();
      server.call("SAVE");
      double saveMillis = (System.nanoTime() - startedAt) / 1e6;
      String folder = server.call("CONFIG", "GET", "dir").asList().getLast().asText();
      try (Server restarted = bench.startCold(contender, Map.of("dir", folder))) {
        restarted.require(restarted.keyCount() == keys, "lost keys");
        return new Outcome(saveMillis, storm, restarted.startTime().toNanos() / 1e6);
      }
    }
  }

  /// The pages that a peer's child copies are not in its parent's resident size.
  private static Storm saveUnder(Load writes, Server server) {
    Duration step = Duration.ofSeconds(2);
    server.run(writes, step);
    long before = server.residentBytes();
    var asked =
        CompletableFuture.runAsync(
            () -> server.call("BGSAVE"),
            CompletableFuture.delayedExecutor(step.toMillis() / 4, TimeUnit.MILLISECONDS));
    double longestMillis = 0;
    do {
      longestMillis = Math.max(longestMillis, server.run(writes, step).longestMillis());
      asked.join();
    } while (server.info("rdb_bgsave_in_progress") == 1);
    boolean forks = server.call("INFO").asText().contains("rdb_last_cow_size:");
    long extra =
        server.peakResidentBytes() - before + (forks ? server.info("rdb_last_cow_size") : 0);
    return new Storm(100.0 * extra / before, longestMillis);
  }
}
