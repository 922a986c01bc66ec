package dev.larder.cli;

import dev.larder.cli.SentinelGroup.Status;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.config.ByteText;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;

/// Moves a cluster's slots through its sentinels, and says how that goes.
record Operator(SentinelGroup sentinels, PrintStream out) {
  private static final Duration POLL = Duration.ofMillis(50);

  /// Returns once the slots have moved.
  ///
  /// @param leaving the shards that are to have none
  void balance(List<String> leaving) throws InterruptedException {
    sentinels.ask(Stream.concat(Stream.of("CLUSTER-BALANCE"), leaving.stream()).toList());
    Status status = sentinels.status();
    int slots = slotsInMoves(status.map());
    String label = "of " + slots + " slots";
    var bar = new ProgressBar(out);
    var awaited = new HashSet<SlotMap.Node>();
    for (; !isSettled(status); status = sentinels.status()) {
      endsThatAreDown(status.map())
          .filter(awaited::add)
          .forEach(
              node ->
                  bar.say(
                      "Waiting for "
                          + node.address()
                          + ", which is down. The move goes on when it is back or replaced, even"
                          + " after Ctrl-C."));
      bar.draw(1 - slotsLeft(status) / Math.max(1, slots), label);
      Thread.sleep(POLL);
    }
    bar.erase();
    if (!status.map().problem().isEmpty()) {
      throw new IllegalArgumentException(
          "The remaining slots stay where they were, since moving them failed: "
              + status.map().problem());
    }
    if (slots > 0) {
      bar.finish(label);
    }
  }

  /// Takes a shard out of the cluster.
  ///
  /// @param shard its name, or the address of one of its nodes
  void remove(String shard) throws InterruptedException {
    String name =
        sentinels.map().shards().stream()
            .filter(
                any ->
                    any.nodes().stream().anyMatch(node -> node.address().toString().equals(shard)))
            .map(SlotMap.Shard::name)
            .findAny()
            .orElse(shard);
    balance(List.of(name));
    sentinels.ask(List.of("CLUSTER-REMOVE", name));
    sentinels.ask(List.of("REMOVE", name));
  }

  /// Tells whether every primary answers.
  boolean describe() {
    Status status = sentinels.status();
    for (SlotMap.Shard shard : status.map().shards()) {
      Report report = status.reports().get(shard.name());
      String keys = report == null ? "no answer" : report.keys() + " keys";
      say(
          "%s  %s slots  %s  %s"
              .formatted(shard.name(), shard.slots().size(), keys, shard.slots()));
      for (SlotMap.Node node : shard.nodes()) {
        String role = node.equals(shard.primary()) ? "primary" : "replica";
        say("  %s  %s  %s".formatted(role, node.address(), node.down() ? "down" : ""));
      }
    }
    for (SlotMap.Move move : status.map().moves()) {
      say(
          "To move: %s slots from %s to %s"
              .formatted(move.slots().size(), move.source(), move.target()));
    }
    if (!status.map().problem().isEmpty()) {
      say("The last move failed: " + status.map().problem());
    }
    return status.reports().size() == status.map().shards().size();
  }

  private void say(String line) {
    out.println(ByteText.decode(line).stripTrailing());
  }

  /// A node that is still at one end of a move has yet to get the last map.
  private static boolean isSettled(Status status) {
    return status.map().move().isEmpty()
        && status.reports().values().stream()
            .allMatch(report -> report.strays() == 0 && report.transfer().attempt() == 0);
  }

  private static Stream<SlotMap.Node> endsThatAreDown(SlotMap map) {
    return map.move().stream()
        .flatMap(move -> Stream.of(move.source(), move.target()))
        .map(end -> map.shard(end).primary())
        .filter(SlotMap.Node::down);
  }

  private static int slotsInMoves(SlotMap map) {
    return map.moves().stream().mapToInt(move -> move.slots().size()).sum();
  }

  private static double slotsLeft(Status status) {
    SlotMap map = status.map();
    int share =
        map.move()
            .map(move -> status.reports().get(move.source()))
            .map(Report::transfer)
            .filter(transfer -> transfer.attempt() == map.attempt())
            .map(Report.Transfer::share)
            .orElse(0);
    return slotsInMoves(map)
        - map.move().map(move -> move.slots().size() * share / 100.0).orElse(0.0);
  }
}
