package dev.larder.sentinel.cluster;

import dev.larder.sentinel.raft.Group;
import dev.larder.sentinel.state.Ledger;
import dev.larder.sentinel.state.Shard;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/// What an operator may ask of a cluster, through any sentinel. Each method waits, and may be
/// repeated without harm. What cannot be done is an [IllegalArgumentException] that says why.
public final class Administration {
  private final Group group;
  private final Dialler dialler;

  Administration(Group group, Dialler dialler) {
    this.group = group;
    this.dialler = dialler;
  }

  /// Adds watched shards that are empty. The first ones share all slots, and later ones get none.
  public void add(List<String> names) throws IOException {
    Ledger ledger = group.consensus().ledger();
    var joiners = new ArrayList<SlotMap.Shard>();
    for (String name :
        names.stream().distinct().filter(any -> ledger.slotMap().find(any).isEmpty()).toList()) {
      joiners.add(admit(watched(ledger, name)));
    }
    group.amendSlotMap(
        map -> {
          List<SlotMap.Shard> shards =
              Stream.concat(
                      map.shards().stream(),
                      joiners.stream().filter(joiner -> map.find(joiner.name()).isEmpty()))
                  .toList();
          if (shards.stream().map(shard -> shard.primary().id()).distinct().count()
              < shards.size()) {
            throw new IllegalArgumentException("Two shards would have the same node");
          }
          if (shards.equals(map.shards())) {
            return map;
          }
          return map.shards().isEmpty()
              ? new SlotMap(
                  UUID.randomUUID().toString(), 1, Balance.dealt(shards), List.of(), 0, "")
              : map.withShards(shards);
        });
  }

  /// Plans the moves that share all slots evenly, in place of any that were planned.
  ///
  /// @param leaving the shards that are to have none
  public void balance(List<String> leaving) throws IOException {
    group.amendSlotMap(
        map -> {
          List<SlotMap.Shard> leavers = leaving.stream().distinct().map(map::shard).toList();
          if (leavers.size() == map.shards().size()) {
            throw new IllegalArgumentException(
                leaving.isEmpty() ? "There is no cluster yet" : "The last shard cannot be removed");
          }
          List<SlotMap.Move> moves = Balance.moves(map.shards(), shard -> !leavers.contains(shard));
          return moves.equals(map.moves()) && map.problem().isEmpty()
              ? map
              : map.beginning(map.shards(), moves);
        });
  }

  /// Takes a shard without slots off the map.
  public void remove(String name) throws IOException {
    group.amendSlotMap(
        map -> {
          if (map.find(name).isEmpty()) {
            return map;
          }
          if (!map.shard(name).slots().isEmpty()
              || map.moves().stream().anyMatch(move -> move.target().equals(name))) {
            throw new IllegalArgumentException(name + " has slots, or is about to get some");
          }
          return map.withShards(
              map.shards().stream().filter(shard -> !shard.name().equals(name)).toList());
        });
  }

  /// Gives sentinels that have lost their state the nodes' latest map.
  public void recover() throws IOException {
    Ledger ledger = group.consensus().ledger();
    if (ledger.slotMap().epoch() == 0) {
      SlotMap found = new Recovery(ledger, dialler).map();
      group.amendSlotMap(map -> map.epoch() == 0 ? found : map);
    }
  }

  /// The map, and then for each shard its primary's report, or nothing if there is none.
  public List<String> status() {
    Ledger ledger = group.consensus().ledger();
    Stream<String> reports =
        ledger.slotMap().shards().stream().map(shard -> reportOrNothing(ledger, shard));
    return Stream.concat(Stream.of(ledger.slotMap().spelled()), reports).toList();
  }

  private String reportOrNothing(Ledger ledger, SlotMap.Shard shard) {
    try {
      return shard.primary().down()
          ? ""
          : dialler.askPrimary(watched(ledger, shard.name())).spelled();
    } catch (IOException | IllegalArgumentException unreachable) {
      return "";
    }
  }

  private SlotMap.Shard admit(Shard shard) throws IOException {
    Report report = dialler.askPrimary(shard);
    report.requireFreeToJoin(shard.announced().toString());
    return new SlotMap.Shard(
        shard.name(),
        SlotSet.NONE,
        List.of(new SlotMap.Node(report.identity(), shard.announced().asHostAndPort(), false)));
  }

  private static Shard watched(Ledger ledger, String name) {
    return ledger
        .find(name)
        .filter(Shard::isWatched)
        .orElseThrow(() -> new IllegalArgumentException("No such master with that name"));
  }
}
