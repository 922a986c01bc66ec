package dev.larder.bench.scenario;

import static dev.larder.bench.harness.Waits.await;
import static java.util.Objects.requireNonNull;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Contender;
import dev.larder.bench.harness.Effort;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.LoadResult;
import dev.larder.bench.harness.Machine;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/// Each way to reach a server, from one connection and with tiny, large and huge values. Servers
/// run one after another, since a frozen replica or node would lose its place.
final class Interfaces implements Scenario {
  private static final long MOST_DATA_BYTES = 512 << 20;
  private static final String GET = "GET key:%k";
  private static final String SET = "SET key:%k %v";
  private static final Load MIX = Load.of(GET, SET).expectingValues();

  private record Shape(String name, int valueBytes, int connections, int pipeline) {}

  private static final List<Shape> SHAPES =
      List.of(
          new Shape("640 B, pipeline 16", 640, 50, 16),
          new Shape("1 B, pipeline 16", 1, 50, 16),
          new Shape("1 connection", 64, 1, 1),
          new Shape("10 MB, 4 connections", 10 << 20, 4, 1));

  @Override
  public String title() {
    return "Each interface, on unusual shapes";
  }

  @Override
  public void run(Bench bench) {
    compare(
        bench,
        "TLS",
        contender -> alone(bench, contender, Encrypted.settings(bench), _ -> MIX.overTls()));
    compare(bench, "Scripts", contender -> alone(bench, contender, Map.of(), Interfaces::scripts));
    Load transaction = Load.of("MULTI; " + GET + "; SET key:%K %v; EXEC");
    compare(
        bench, "Transactions", contender -> alone(bench, contender, Map.of(), _ -> transaction));
    compare(bench, "A replica", contender -> replica(bench, contender));
    compare(bench, "A cluster's node", contender -> node(bench, contender));
  }

  private static void compare(
      Bench bench, String way, Function<Contender, Map<Shape, LoadResult>> measure) {
    if (bench.wants(way)) {
      Samples<Map<Shape, LoadResult>> samples = bench.inRounds(1, measure);
      for (Shape shape : SHAPES) {
        String name = way + ": " + shape.name();
        bench
            .report()
            .add(bench.rate(name, 1, samples, results -> requireNonNull(results.get(shape))));
      }
    }
  }

  private static Load scripts(Server server) {
    return Load.of(
            callScript(server, "return redis.call('GET', KEYS[1])"),
            callScript(server, "return redis.call('SET', KEYS[1], ARGV[1])") + " %v")
        .expectingValues();
  }

  private static String callScript(Server server, String source) {
    return "EVALSHA " + server.call("SCRIPT", "LOAD", source).asText() + " 1 key:%k";
  }

  private static Map<Shape, LoadResult> alone(
      Bench bench, Contender contender, Map<String, String> settings, Function<Server, Load> load) {
    try (Server server = bench.startCold(contender, settings)) {
      bench.warmUp(server);
      return time(bench.effort(), server, load.apply(server), fill -> refill(server, fill));
    }
  }

  private static Map<Shape, LoadResult> replica(Bench bench, Contender contender) {
    try (Server primary = bench.startBesideLoad(contender, Replicating.SETTINGS);
        Server replica = bench.startCold(contender, Replicating.SETTINGS)) {
      bench.warmUp(replica);
      Replicating.follow(primary, replica);
      await("the replica's first sync", () -> primary.call("WAIT", "1", "10").asLong() == 1);
      return time(
          bench.effort(),
          replica,
          Load.of(GET).expectingValues(),
          fill -> {
            refill(primary, fill);
            Replicating.requireCopy(primary, replica, primary.keyCount());
          });
    }
  }

  private static Map<Shape, LoadResult> node(Bench bench, Contender contender) {
    var settings = Map.of("cluster-enabled", "yes", "cluster-port", "" + Machine.freePortFrom(0));
    try (Server node = bench.startCold(contender, settings);
        Sentinels sentinel = contender.isPeer() ? null : new Sentinels(bench)) {
      if (sentinel == null) {
        node.call("CLUSTER", "ADDSLOTSRANGE", "0", "16383");
        Sentinels.awaitServing(node, 1);
      } else {
        sentinel.add("a", node);
      }
      bench.warmUp(node);
      return time(bench.effort(), node, MIX, fill -> refill(node, fill));
    }
  }

  private static void refill(Server server, Load fill) {
    server.call("FLUSHALL");
    server.fill(fill);
  }

  /// Gives each shape's median round.
  private static Map<Shape, LoadResult> time(
      Effort effort, Server server, Load load, Consumer<Load> filler) {
    var results = new HashMap<Shape, LoadResult>();
    for (Shape shape : SHAPES) {
      long keys = effort.scaled(Math.min(Standard.KEYS, MOST_DATA_BYTES / shape.valueBytes()));
      int depth = Math.clamp((1 << 20) / shape.valueBytes(), 1, 256);
      filler.accept(
          Load.of(SET).keys(keys).valueBytes(shape.valueBytes()).forEachKey().pipeline(depth));
      Load shaped =
          load.keys(keys)
              .valueBytes(shape.valueBytes())
              .connections(shape.connections())
              .pipeline(shape.pipeline());
      server.run(shaped, effort.warmUp());
      List<LoadResult> rounds =
          Stream.generate(() -> server.run(shaped, effort.round()))
              .limit(effort.rounds())
              .sorted(Comparator.comparingDouble(LoadResult::requestsPerSecond))
              .toList();
      results.put(shape, rounds.get(rounds.size() / 2));
    }
    return results;
  }
}
