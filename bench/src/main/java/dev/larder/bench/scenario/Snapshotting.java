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
import java.util.function.Function;
import java.util.stream.Stream;

/// Saving, starting from the snapshot, and what a save costs a server that is flooded with writes.
final class Snapshotting implements Scenario {
  private static final long KEYS = 5_000_000;
  private static final long FIELDS = 10_000_000;
  private static final long KEYS_BESIDE_HASH = 100_000;
  private static final int MOST_ROUNDS = 3;
  private static final Duration WARM_UP = Duration.ofSeconds(3);
  private static final Duration STEP = Duration.ofSeconds(2);
  private static final Target HALF = new Target.Ratio(0.5);
  private static final Load WRITES = Load.of("SET key:%k %v").valueBytes(100);

  private static final String SAVE = "Strings: SAVE";
  private static final String START = "Strings: start from the snapshot";
  private static final String MEMORY = "Strings: extra memory, BGSAVE under writes";
  private static final String STALL = "Strings: longest wait, BGSAVE under writes";
  private static final String HASH_SAVE = "Huge hash: SAVE";
  private static final String HASH_START = "Huge hash: start from the snapshot";
  private static final String HASH_STALL = "Huge hash: longest wait of other keys' writers";
  private static final String HASH_WRITER = "Huge hash: longest wait of its own writer";

  private record Storm(double extraPercent, double longestMillis) {}

  private record Restart(double saveMillis, double startMillis) {}

  private record Strings(Storm storm, Restart restart) {}

  private record Hash(Storm others, Storm own, Restart restart) {}

  @Override
  public String title() {
    return "Snapshots";
  }

  @Override
  public void run(Bench bench) {
    Report report = bench.report();
    if (Stream.of(SAVE, START, MEMORY, STALL).anyMatch(bench::wants)) {
      Samples<Strings> all = inRounds(bench, contender -> strings(bench, contender));
      var limit = new Target.Absolute(5);
      report.add(all.figure(SAVE, Unit.MILLISECONDS, HALF, o -> o.restart.saveMillis));
      report.add(all.figure(START, Unit.MILLISECONDS, HALF, o -> o.restart.startMillis));
      report.add(all.figure(MEMORY, Unit.PERCENT, limit, o -> o.storm.extraPercent));
      report.add(all.figure(STALL, Unit.MILLISECONDS, HALF, o -> o.storm.longestMillis));
    }
    if (Stream.of(HASH_SAVE, HASH_START, HASH_STALL, HASH_WRITER).anyMatch(bench::wants)) {
      Samples<Hash> all = inRounds(bench, contender -> hash(bench, contender));
      var none = new Target.None();
      report.add(all.figure(HASH_SAVE, Unit.MILLISECONDS, none, o -> o.restart.saveMillis));
      report.add(all.figure(HASH_START, Unit.MILLISECONDS, none, o -> o.restart.startMillis));
      report.add(all.figure(HASH_STALL, Unit.MILLISECONDS, HALF, o -> o.others.longestMillis));
      report.add(all.figure(HASH_WRITER, Unit.MILLISECONDS, HALF, o -> o.own.longestMillis));
    }
  }

  private static <T> Samples<T> inRounds(Bench bench, Function<Contender, T> measure) {
    return bench.inRounds(Math.min(MOST_ROUNDS, bench.effort().rounds()), measure);
  }

  private static Strings strings(Bench bench, Contender contender) {
    Load writes = WRITES.keys(bench.effort().scaled(KEYS));
    try (Server server = bench.startCold(contender, Map.of())) {
      server.fill(writes.forEachKey());
      server.run(writes.pipeline(16), WARM_UP);
      return new Strings(saveUnder(writes.pipeline(16), server), restart(bench, server));
    }
  }

  private static Hash hash(Bench bench, Contender contender) {
    Load fields = Load.of("HSET hash field:%m %r").keys(1).members(bench.effort().scaled(FIELDS));
    Load writes = WRITES.keys(KEYS_BESIDE_HASH);
    try (Server server = bench.startCold(contender, Map.of())) {
      server.fill(fields.forEachMember());
      server.fill(writes.forEachKey());
      server.run(writes.pipeline(16), WARM_UP);
      Storm others = saveUnder(writes.pipeline(16), server);
      return new Hash(others, saveUnder(fields.connections(1), server), restart(bench, server));
    }
  }

  private static Restart restart(Bench bench, Server server) {
    long startedAt = System.nanoTime();
    server.call("SAVE");
    double saveMillis = (System.nanoTime() - startedAt) / 1e6;
    String folder = server.folder().toString();
    try (Server again = bench.startCold(server.contender(), Map.of("dir", folder))) {
      again.require(again.keyCount() == server.keyCount(), "lost keys");
      again.require(again.call("HLEN", "hash").equals(server.call("HLEN", "hash")), "lost fields");
      String key = server.call("RANDOMKEY").asText();
      again.require(again.call("MGET", key).equals(server.call("MGET", key)), "changed a value");
      return new Restart(saveMillis, again.startTime().toNanos() / 1e6);
    }
  }

  /// The pages that a peer's child copies are not in its parent's resident size.
  private static Storm saveUnder(Load writes, Server server) {
    server.forgetPeak();
    long before = server.residentBytes();
    long saves = server.info("rdb_saves");
    var asked =
        CompletableFuture.runAsync(
            () -> server.call("BGSAVE"),
            CompletableFuture.delayedExecutor(STEP.toMillis() / 4, TimeUnit.MILLISECONDS));
    double longestMillis = 0;
    do {
      longestMillis = Math.max(longestMillis, server.run(writes, STEP).longestMillis());
      asked.join();
    } while (server.info("rdb_bgsave_in_progress") == 1);
    String info = server.call("INFO", "persistence").asText();
    server.require(
        info.contains("rdb_last_bgsave_status:ok") && server.info("rdb_saves") == saves + 1,
        "did not save");
    long copied = info.contains("rdb_last_cow_size:") ? server.info("rdb_last_cow_size") : 0;
    return new Storm(
        100.0 * (server.peakResidentBytes() - before + copied) / before, longestMillis);
  }
}
