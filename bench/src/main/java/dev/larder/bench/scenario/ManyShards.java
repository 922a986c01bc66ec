package dev.larder.bench.scenario;

import static dev.larder.bench.harness.Waits.await;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.BenchFailure;
import dev.larder.bench.harness.Machine;
import dev.larder.bench.harness.Median;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Unit;
import dev.larder.resp.RespClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/// What many shards cost three real sentinels, which share the server's core. Each shard is a
/// simulated primary and its replica, on the load's core.
final class ManyShards {
  static final String ROWS = "Many shards";

  private static final int SHARDS = 200;
  private static final int CHANGES = 5;
  private static final int MAPS_TO_A_REAL_NODE = 21;
  private static final int DOWN_AFTER_MILLIS = 5000;
  private static final Duration SETTLING = Duration.ofSeconds(1);

  private final Bench bench;
  private final int shards;

  /// Each primary, and then its replica.
  private final List<SimulatedNode> nodes = new ArrayList<>();

  ManyShards(Bench bench) {
    this.bench = bench;
    shards = (int) Math.max(CHANGES + 1, bench.effort().scaled(SHARDS));
  }

  void run() {
    try (Server real = bench.startCold(bench.larder(), Map.of("cluster-enabled", "yes"));
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      String lines = startNodes(real.call("INFO").asText(), threads);
      try (var sentinels = new Sentinels(bench, 3, bench.machine().serverCore(), lines)) {
        form(sentinels);
        measureChanges(sentinels);
        measureLoad(sentinels);
      } finally {
        threads.shutdownNow();
      }
      measureAdoption(real);
    }
  }

  /// Returns the lines that have sentinels watch them.
  private String startNodes(String info, ExecutorService threads) {
    var lines = new StringBuilder();
    for (int shard = 0; shard < shards; shard++) {
      var primary = new SimulatedNode(info, threads);
      var replica = new SimulatedNode(info, threads);
      primary.lead(replica);
      nodes.addAll(List.of(primary, replica));
      lines.append(
          "sentinel monitor %s 127.0.0.1 %s 2\nsentinel down-after-milliseconds %1$s %3$s\n"
              .formatted(nameOf(shard), primary.port(), DOWN_AFTER_MILLIS));
    }
    return lines.toString();
  }

  /// Leaves out the last few shards, which are to change the map.
  private void form(Sentinels sentinels) {
    await(
        "every replica to be promotable",
        SETTLING,
        () -> sentinels.members().stream().allMatch(member -> soundShards(member) == shards));
    int first = shards - CHANGES;
    sentinels.order(
        IntStream.range(0, first)
            .mapToObj(ManyShards::nameOf)
            .collect(Collectors.joining(" ", "CLUSTER-ADD ", "")));
    awaitSettled(first);
  }

  /// Each lasts from the request to add a shard until the last of the other nodes has a newer map.
  private void measureChanges(Sentinels sentinels) {
    var millis = DoubleStream.builder();
    for (int shard = shards - CHANGES; shard < shards; shard++) {
      List<SimulatedNode> members = nodes.subList(0, 2 * shard);
      long epoch = members.getFirst().delivery().epoch();
      long startedAt = System.nanoTime();
      sentinels.order("CLUSTER-ADD " + nameOf(shard));
      await(
          "the map to reach every node",
          Duration.ofMillis(1),
          () -> members.stream().allMatch(node -> node.delivery().epoch() > epoch));
      millis.add((System.nanoTime() - startedAt) / 1e6);
      awaitSettled(shard + 1);
    }
    int kilobytes = nodes.getFirst().delivery().map().length() / 1000;
    add(
        "a change of the map reaching all nodes",
        Unit.MILLISECONDS,
        Median.of(millis.build()),
        "%d shards of 2 nodes; the map has %d KB".formatted(shards, kilobytes));
  }

  private void measureLoad(Sentinels sentinels) {
    List<Sentinels.Member> members = sentinels.members();
    Duration time = bench.effort().patience();
    List<Duration> before = members.stream().map(Sentinels.Member::cpuTime).toList();
    Machine.sleep(time);
    List<Duration> after = members.stream().map(Sentinels.Member::cpuTime).toList();
    if (!members.stream().allMatch(member -> soundShards(member) == shards)) {
      throw new BenchFailure("The sentinels take healthy shards for failed");
    }
    for (boolean leading : List.of(true, false)) {
      double share =
          IntStream.range(0, members.size())
              .filter(n -> members.get(n).leads() == leading)
              .mapToDouble(
                  n -> (double) after.get(n).minus(before.get(n)).toNanos() / time.toNanos())
              .average()
              .orElseThrow();
      add(
          leading ? "the leading sentinel's load" : "another sentinel's load",
          Unit.PERCENT,
          100 * share,
          "of a core, with down-after-milliseconds " + DOWN_AFTER_MILLIS);
    }
  }

  /// The node's clients wait for as long.
  private void measureAdoption(Server real) {
    SimulatedNode.Delivery last = nodes.getFirst().delivery();
    var millis = DoubleStream.builder();
    try (var client = new RespClient(real.port())) {
      for (int n = 0; n < MAPS_TO_A_REAL_NODE; n++) {
        String map = last.later(n);
        long startedAt = System.nanoTime();
        real.require(!client.call("CLUSTER", "SETMAP", map).isError(), "refuses the map");
        millis.add((System.nanoTime() - startedAt) / 1e6);
      }
    }
    add("a real node taking that map", Unit.MILLISECONDS, Median.of(millis.build()), "");
  }

  /// Waits until the nodes of the first shards all have a map that lists them all.
  private void awaitSettled(int first) {
    List<SimulatedNode> members = nodes.subList(0, 2 * first);
    await(
        "the map to settle",
        () -> {
          SimulatedNode.Delivery seen = members.getFirst().delivery();
          return members.stream().allMatch(node -> node.delivery().epoch() == seen.epoch())
              && seen.map().lines().filter(line -> line.startsWith("node ")).count()
                  == members.size();
        });
    Machine.sleep(SETTLING);
  }

  private static long soundShards(Sentinels.Member member) {
    return member.ask("SENTINEL MASTERS").stream()
        .flatMap(masters -> masters.asList().stream())
        .map(master -> master.asFields())
        .filter(fields -> "master".equals(fields.get("flags")))
        .filter(fields -> "1".equals(fields.get("num-promotable")))
        .count();
  }

  private void add(String what, Unit unit, double value, String remark) {
    bench.report().add(Figure.shown(ROWS + ": " + what, unit, value).withRemark(remark));
  }

  private static String nameOf(int shard) {
    return "shard-" + (shard + 1);
  }
}
