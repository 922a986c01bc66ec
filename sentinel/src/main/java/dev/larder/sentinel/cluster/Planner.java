package dev.larder.sentinel.cluster;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Ledger;
import dev.larder.sentinel.state.Phase;
import dev.larder.sentinel.state.Shard;
import dev.larder.server.cluster.map.Identity;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.cluster.map.Report.Stage;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotMap.Move;
import dev.larder.server.cluster.map.SlotMap.Node;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Works out the next map from the ledger and from what the nodes say.
final class Planner {
  private static final int MOST_FAILURES = 3;

  /// What is known of a node just now.
  ///
  /// @param report nothing if the last request for one failed
  record News(Optional<Report> report, boolean down) {}

  private final Function<Address, Optional<News>> news;
  private final Set<Long> failedAttempts = new HashSet<>();
  private List<Move> failingMoves = List.of();

  /// @param news gives nothing for a node that has yet to be asked
  Planner(Function<Address, Optional<News>> news) {
    this.news = news;
  }

  Optional<SlotMap> next(Ledger ledger) {
    SlotMap map = ledger.slotMap();
    List<SlotMap.Shard> shards =
        map.shards().stream().map(shard -> refreshed(shard, ledger)).toList();
    if (shards.equals(map.shards())) {
      return map.move().flatMap(move -> advance(ledger, move));
    }
    SlotMap next = map.withShards(shards);
    boolean interrupted =
        map.move().stream()
            .flatMap(move -> Stream.of(move.source(), move.target()))
            .anyMatch(end -> !tenureOf(map, end).equals(tenureOf(next, end)));
    return Optional.of(interrupted ? map.beginning(shards, map.moves()) : next);
  }

  private static String tenureOf(SlotMap map, String shard) {
    return map.shard(shard).primary().identity().tenure();
  }

  private SlotMap.Shard refreshed(SlotMap.Shard mapped, Ledger ledger) {
    Shard shard = ledger.find(mapped.name()).filter(Shard::isWatched).orElse(null);
    Node primary =
        shard == null
            ? null
            : node(mapped, shard.announced(), identity -> identity.isOfRun(shard.primary().runId()))
                .orElse(null);
    if (shard == null || primary == null) {
      return mapped;
    }
    var nodes = new LinkedHashMap<>(Map.of(primary.id(), primary));
    shard.servers().stream()
        .flatMap(server -> node(mapped, server, _ -> true).stream())
        .filter(node -> !node.address().equals(primary.address()))
        .forEach(replica -> nodes.putIfAbsent(replica.id(), replica));
    return new SlotMap.Shard(mapped.name(), mapped.slots(), List.copyOf(nodes.values()));
  }

  private Optional<Node> node(SlotMap.Shard mapped, Address address, Predicate<Identity> accepted) {
    Optional<Node> before =
        mapped.nodes().stream()
            .filter(node -> node.address().equals(address.asHostAndPort()))
            .findAny();
    News latest = news.apply(address).orElse(null);
    if (latest == null) {
      return before;
    }
    boolean down =
        latest.report.isEmpty() && (latest.down || before.filter(Node::down).isPresent());
    return latest
        .report
        .map(Report::identity)
        .filter(accepted)
        .or(() -> before.map(Node::identity))
        .map(identity -> new Node(identity, address.asHostAndPort(), down));
  }

  private Optional<SlotMap> advance(Ledger ledger, Move move) {
    SlotMap map = ledger.slotMap();
    List<Report> sound =
        Stream.of(move.source(), move.target())
            .flatMap(end -> soundPrimary(ledger, end).stream())
            .toList();
    List<Report.Transfer> transfers =
        sound.stream()
            .map(Report::transfer)
            .filter(transfer -> transfer.attempt() == map.attempt())
            .toList();
    Optional<Report.Transfer> failed =
        transfers.stream().filter(transfer -> transfer.stage() == Stage.FAILED).findAny();
    long ready = transfers.stream().filter(transfer -> transfer.stage() == Stage.READY).count();
    if (failed.isPresent()) {
      return Optional.of(afterFailure(map, failed.get().problem()));
    }
    if (ready == 2) {
      return Optional.of(switched(map, move));
    }
    // An end that is ready holds the slots still, which it must not do for a partner that is gone.
    // Nor may a target keep half of the keys, and put off its expiry, for a source that is down.
    boolean deserted =
        ready == 1 || (!transfers.isEmpty() && map.shard(move.source()).primary().down());
    return deserted && sound.size() == 1
        ? Optional.of(map.beginning(map.shards(), map.moves()))
        : Optional.empty();
  }

  private Optional<Report> soundPrimary(Ledger ledger, String name) {
    return ledger
        .find(name)
        .filter(shard -> shard.phase() == Phase.SERVING)
        .flatMap(shard -> news.apply(shard.primary().address()))
        .flatMap(News::report)
        .filter(report -> report.identity().tenure().equals(tenureOf(ledger.slotMap(), name)));
  }

  private SlotMap afterFailure(SlotMap map, String problem) {
    if (!map.moves().equals(failingMoves)) {
      failedAttempts.clear();
    }
    failedAttempts.add(map.attempt());
    boolean hopeless = failedAttempts.size() >= MOST_FAILURES;
    failingMoves = hopeless ? List.of() : map.moves();
    return hopeless ? map.abandoning(problem) : map.beginning(map.shards(), map.moves());
  }

  private static SlotMap switched(SlotMap map, Move move) {
    List<SlotMap.Shard> shards =
        map.shards().stream()
            .map(
                shard ->
                    shard.withSlots(
                        shard.name().equals(move.target())
                            ? shard.slots().plus(move.slots())
                            : shard.slots().minus(move.slots())))
            .toList();
    return map.beginning(shards, List.copyOf(map.moves().subList(1, map.moves().size())));
  }
}
