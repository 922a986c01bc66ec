package dev.larder.bench.scenario;

import static dev.larder.bench.harness.Waits.await;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Contender;
import dev.larder.bench.harness.Effort;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.Machine;
import dev.larder.bench.harness.Median;
import dev.larder.bench.harness.Programs;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/// What cluster mode costs a node, and how fast all its keys move to another while a client writes,
/// beside the first peer. Then a [ShardFailure], and [ManyShards].
final class Sharding implements Scenario {
  private static final String HOST = "127.0.0.1";
  private static final Map<String, String> CLUSTERED = Map.of("cluster-enabled", "yes");
  private static final int PAIRS_PER_ROUND = 8;

  private record Move(double millis, double longestWaitMillis) {}

  @Override
  public String title() {
    return "Cluster";
  }

  @Override
  public void run(Bench bench) {
    if (bench.wants("Cost")) {
      measureCost(bench);
    }
    if (bench.wants("Moving")) {
      Samples<Move> moves =
          Samples.interleaved(
              bench.larderAndFirstPeer(), 1, contender -> measureMove(bench, contender));
      bench
          .report()
          .add(
              moves.figure(
                  "Moving all keys", Unit.MILLISECONDS, new Target.Ratio(0.2), Move::millis));
      bench
          .report()
          .add(
              moves.figure(
                  "Moving: a write's longest wait",
                  Unit.MILLISECONDS,
                  new Target.Absolute(100),
                  Move::longestWaitMillis));
    }
    if (bench.wants(ShardFailure.ROWS)) {
      new ShardFailure(bench).run();
    }
    if (bench.wants(ManyShards.ROWS)) {
      new ManyShards(bench).run();
    }
  }

  private static void measureCost(Bench bench) {
    Effort effort = bench.effort();
    long keys = effort.scaled(Standard.KEYS);
    try (Server alone = bench.startCold(bench.larder(), Map.of());
        Server node = bench.startCold(bench.larder(), CLUSTERED);
        var sentinel = new Sentinels(bench)) {
      sentinel.add("a", node);
      List.of(alone, node).forEach(server -> Standard.fill(server, keys));
      bench
          .report()
          .add(
              Figure.alone(
                  "Cost in memory",
                  Unit.PERCENT,
                  5,
                  100.0 * node.info("used_memory") / alone.info("used_memory") - 100));
      for (Load kind : List.of(Standard.GET, Standard.SET)) {
        Load load = kind.keys(keys).pipeline(16);
        List.of(alone, node).forEach(server -> server.run(load, effort.warmUp()));
        Duration turn = effort.round().dividedBy(PAIRS_PER_ROUND / 2);
        DoubleStream ratios =
            IntStream.range(0, PAIRS_PER_ROUND * effort.rounds())
                .mapToDouble(
                    _ ->
                        node.run(load, turn).serverNanosPerRequest()
                            / alone.run(load, turn).serverNanosPerRequest());
        String name =
            "Cost in CPU time, " + (kind.equals(Standard.GET) ? "GET" : "SET") + ", pipeline 16";
        bench.report().add(Figure.alone(name, Unit.PERCENT, 5, 100 * (Median.of(ratios) - 1)));
      }
    }
  }

  private static Move measureMove(Bench bench, Contender contender) {
    String bus = "" + Machine.freePortFrom(0);
    try (Server source =
            bench.startCold(contender, Map.of("cluster-enabled", "yes", "cluster-port", bus));
        Server target =
            bench.startBesideLoad(
                contender,
                Map.of("cluster-enabled", "yes", "cluster-port", "" + Machine.freePortFrom(0)))) {
      if (contender.equals(bench.larder())) {
        try (var sentinel = new Sentinels(bench)) {
          sentinel.add("a", source);
          sentinel.add("b", target);
          return time(bench, source, target, () -> sentinel.empty("a"));
        }
      }
      source.call("CLUSTER", "ADDSLOTSRANGE", "0", "16383");
      target.call("CLUSTER", "MEET", HOST, "" + source.port(), bus);
      List.of(source, target).forEach(server -> Sentinels.awaitServing(server, 2));
      Path tool =
          contender
              .program()
              .resolveSibling(
                  String.valueOf(contender.program().getFileName()).replace("server", "cli"));
      return time(
          bench,
          source,
          target,
          () ->
              Programs.run(
                  tool.toString(),
                  "--cluster",
                  "reshard",
                  HOST + ":" + source.port(),
                  "--cluster-from",
                  id(source),
                  "--cluster-to",
                  id(target),
                  "--cluster-slots",
                  "16384",
                  "--cluster-yes"));
    }
  }

  /// The time lasts until the source has removed its last key.
  private static Move time(Bench bench, Server source, Server target, Runnable move) {
    long keys = bench.effort().scaled(Standard.KEYS);
    Standard.fill(source, keys);
    var done = new AtomicBoolean();
    var longestWait =
        CompletableFuture.supplyAsync(
            () -> write(source, target, keys, done),
            task -> Thread.ofPlatform().daemon().start(task));
    long startedAt = System.nanoTime();
    move.run();
    await("the source to be empty", () -> source.keyCount() == 0);
    double millis = (System.nanoTime() - startedAt) / 1e6;
    done.set(true);
    double waited = longestWait.join();
    target.require(target.keyCount() == keys, "does not have every key");
    return new Move(millis, waited);
  }

  /// Overwrites random keys one at a time, following redirections, and returns the longest wait.
  private static double write(Server source, Server target, long keys, AtomicBoolean done) {
    var random = new SplittableRandom(1);
    long longestNanos = 0;
    try (var first = new RespClient(source.port());
        var second = new RespClient(target.port())) {
      while (!done.get()) {
        String key = String.format(Locale.ROOT, "key:%012d", random.nextLong(keys));
        long sentAt = System.nanoTime();
        Reply reply = first.call("SET", key, "new", "XX");
        while (reply.isError() && reply.asText().matches("(MOVED|ASK) .*")) {
          RespClient named = reply.asText().endsWith(":" + source.port()) ? first : second;
          if (reply.asText().startsWith("ASK")) {
            named.call("ASKING");
          }
          reply = named.call("SET", key, "new", "XX");
        }
        source.require(
            !reply.isError() && !reply.isNull(), "answered a write during the move with " + reply);
        longestNanos = Math.max(longestNanos, System.nanoTime() - sentAt);
      }
    }
    return longestNanos / 1e6;
  }

  private static String id(Server server) {
    return server.call("CLUSTER", "MYID").asText();
  }
}
