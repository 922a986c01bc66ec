package dev.larder.bench.scenario;

import static dev.larder.bench.harness.Waits.await;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Contender;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.Median;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Report;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import dev.larder.resp.RespClient;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;

/// A primary with one replica of its own kind. The replica shares the load's core, and neither has
/// a limit on the stream that waits for it, so that no server has to start its sync again.
final class Replicating implements Scenario {
  private static final long KEYS = 5_000_000;
  private static final int MOST_SYNCS = 3;
  private static final Load SET = Load.of("SET key:%k %v").valueBytes(100);
  private static final String SYNC = "Full sync under writes";
  private static final String MEMORY = "The primary's extra memory then, beside the backlog";
  private static final String WRITES =
      "SET with one replica, pipeline 16, per second of the primary's CPU";
  private static final Duration POLL = Duration.ofMillis(10);

  /// Writes during a full sync come at one rate for all, or the fastest server would have the most
  /// to catch up on.
  private static final int WRITES_PER_POLL = 500;

  private static final int POLLS_PER_INFO = 20;

  static final Map<String, String> SETTINGS =
      Map.of("repl-diskless-sync-delay", "0", "client-output-buffer-limit", "replica 0 0 0");

  private record Sync(double millis, double extraPercent) {}

  @Override
  public String title() {
    return "Replication: 100-byte values";
  }

  @Override
  public void run(Bench bench) {
    Report report = bench.report();
    if (bench.wants(SYNC) || bench.wants(MEMORY)) {
      Samples<Sync> samples =
          bench.inRounds(
              Math.min(bench.effort().rounds(), MOST_SYNCS), contender -> sync(bench, contender));
      report.add(samples.figure(SYNC, Unit.MILLISECONDS, new Target.Ratio(0.5), Sync::millis));
      report.add(samples.figure(MEMORY, Unit.PERCENT, new Target.Absolute(5), Sync::extraPercent));
    }
    if (bench.wants(WRITES)) {
      Samples<Double> samples = bench.inRounds(1, contender -> write(bench, contender));
      report.add(
          samples.figure(
              WRITES, Unit.REQUESTS_PER_SECOND, new Target.Ratio(2), nanos -> 1e9 / nanos));
    }
  }

  /// From `REPLICAOF` until the replica has a write that was made after it had loaded.
  private static Sync sync(Bench bench, Contender contender) {
    long keys = bench.effort().scaled(KEYS);
    try (Server primary = bench.startCold(contender, SETTINGS);
        Server replica = bench.startBesideLoad(contender, SETTINGS);
        var writer = new RespClient(primary.port());
        var watcher = new RespClient(replica.port())) {
      primary.fill(SET.keys(keys).forEachKey());
      primary.forgetPeak();
      long before = primary.residentBytes();
      long backlogBytes = 0;
      var random = new SplittableRandom(1);
      long startedAt = System.nanoTime();
      follow(primary, replica);
      for (long poll = 1; !isLinked(watcher); poll++) {
        writeSome(writer, random, keys);
        if (poll % POLLS_PER_INFO == 0) {
          backlogBytes = Math.max(backlogBytes, primary.info("mem_total_replication_buffers"));
        }
        LockSupport.parkNanos(startedAt + poll * POLL.toNanos() - System.nanoTime());
      }
      primary.require(writer.call("WAIT", "1", "0").asLong() == 1, "lost its replica");
      double millis = (System.nanoTime() - startedAt) / 1e6;
      requireCopy(primary, replica, keys);
      boolean forks = primary.call("INFO").asText().contains("rdb_last_cow_size:");
      long extra =
          primary.peakResidentBytes()
              - before
              - backlogBytes
              + (forks ? primary.info("rdb_last_cow_size") : 0);
      return new Sync(millis, 100.0 * Math.max(0, extra) / before);
    }
  }

  /// The median of the rounds, in nanoseconds of the primary's CPU for each write.
  private static double write(Bench bench, Contender contender) {
    long keys = bench.effort().scaled(Standard.KEYS);
    Load load = SET.keys(keys).pipeline(16);
    try (Server primary = bench.startCold(contender, SETTINGS);
        Server replica = bench.startBesideLoad(contender, SETTINGS);
        var watcher = new RespClient(replica.port())) {
      follow(primary, replica);
      await("the replica's first sync", () -> isLinked(watcher));
      primary.fill(load.forEachKey());
      // Two JVMs warm up here, each on a core that is full.
      primary.run(load, bench.effort().warmUp().multipliedBy(3));
      var nanos = new double[bench.effort().rounds()];
      for (int round = 0; round < nanos.length; round++) {
        requireCopy(primary, replica, keys);
        nanos[round] = primary.run(load, bench.effort().round()).serverNanosPerRequest();
      }
      requireCopy(primary, replica, keys);
      return Median.of(Arrays.stream(nanos));
    }
  }

  static void follow(Server primary, Server replica) {
    replica.call("REPLICAOF", "127.0.0.1", Integer.toString(primary.port()));
  }

  private static boolean isLinked(RespClient replica) {
    return replica.call("ROLE").asList().get(3).asText().equals("connected");
  }

  private static void writeSome(RespClient writer, RandomGenerator random, long keys) {
    String value = Long.toHexString(random.nextLong() | Long.MIN_VALUE).repeat(7).substring(0, 100);
    for (int i = 0; i < WRITES_PER_POLL; i++) {
      String number = Long.toString(random.nextLong(keys));
      writer.send(List.of("SET", "key:" + "0".repeat(12 - number.length()) + number, value));
    }
    for (int i = 0; i < WRITES_PER_POLL; i++) {
      writer.receive();
    }
  }

  static void requireCopy(Server primary, Server replica, long keys) {
    long offset = primary.info("master_repl_offset");
    await("the replica to catch up", () -> replica.info("slave_repl_offset") >= offset);
    primary.require(primary.info("sync_full") == 1, "synced more than once");
    replica.require(replica.keyCount() == keys, "lacks keys");
    String key = primary.call("RANDOMKEY").asText();
    replica.require(
        replica.call("GET", key).equals(primary.call("GET", key)), "has another value for " + key);
  }
}
