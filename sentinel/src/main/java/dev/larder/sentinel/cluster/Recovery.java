package dev.larder.sentinel.cluster;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Ledger;
import dev.larder.sentinel.state.Shard;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.cluster.map.SlotMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/// Finds the map that a cluster had, for a new group of sentinels.
///
/// A primary acts only on a map that it has, so the latest of theirs says where every key is.
record Recovery(Ledger ledger, Dialler dialler) {
  /// A replica that is out of reach may have a slightly later map, and must still take the next.
  private static final long SKIPPED_EPOCHS = 1000;

  /// @throws IllegalArgumentException unless every shard is watched under its name, and answers
  SlotMap map() throws IOException {
    var maps = new ArrayList<SlotMap>();
    for (Shard shard : ledger.watched().toList()) {
      shard.servers().forEach(node -> maps.addAll(mapOrNothing(shard, node)));
    }
    if (maps.stream().map(SlotMap::cluster).distinct().count() != 1) {
      throw new IllegalArgumentException("The watched servers are in no cluster, or in several");
    }
    SlotMap latest = maps.stream().max(Comparator.comparingLong(SlotMap::epoch)).orElseThrow();
    for (SlotMap.Shard mapped : latest.shards()) {
      confirm(latest, mapped);
    }
    long epoch = latest.epoch() + SKIPPED_EPOCHS;
    return new SlotMap(latest.cluster(), epoch, latest.shards(), List.of(), epoch, "");
  }

  /// Under another shard's name, a primary would delete every key that it has.
  private void confirm(SlotMap map, SlotMap.Shard mapped) throws IOException {
    Shard shard = ledger.find(mapped.name()).filter(Shard::isWatched).orElse(null);
    Report report = shard == null ? null : dialler.askPrimary(shard);
    if (report == null
        || report.epoch() > map.epoch()
        || map.shardOf(report.identity().id()).filter(mapped::equals).isEmpty()) {
      throw new IllegalArgumentException(
          "Monitor "
              + mapped.name()
              + " under that name first. Its primary was "
              + mapped.primary().address());
    }
  }

  private List<SlotMap> mapOrNothing(Shard shard, Address node) {
    try {
      SlotMap map = dialler.askForMap(shard, node);
      return map.shards().isEmpty() ? List.of() : List.of(map);
    } catch (IOException unreachableOrStandalone) {
      return List.of();
    }
  }
}
