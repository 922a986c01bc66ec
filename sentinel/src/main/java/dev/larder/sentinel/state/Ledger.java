package dev.larder.sentinel.state;

import dev.larder.server.cluster.map.SlotMap;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/// All that the sentinels agree on.
public record Ledger(Map<String, Shard> shards, SlotMap slotMap) {
  public static final Ledger EMPTY = new Ledger(Map.of(), SlotMap.NONE);

  public Optional<Shard> find(String name) {
    return Optional.ofNullable(shards.get(name));
  }

  public Stream<Shard> watched() {
    return shards.values().stream().filter(Shard::isWatched);
  }

  /// The ledger with new versions of some shards; or nothing, unless each is the very next.
  public Optional<Ledger> with(Collection<Shard> changed) {
    var next = new TreeMap<>(shards);
    for (Shard shard : changed) {
      Shard before = next.put(shard.name(), shard);
      if (shard.version() != (before == null ? 1 : before.version() + 1)) {
        return Optional.empty();
      }
    }
    return Optional.of(new Ledger(next, slotMap));
  }

  /// The ledger with another slot map; or nothing, unless that is the first or the very next.
  public Optional<Ledger> with(SlotMap next) {
    return slotMap.epoch() == 0 || next.epoch() == slotMap.epoch() + 1
        ? Optional.of(new Ledger(shards, next))
        : Optional.empty();
  }

  public static Ledger of(Collection<Shard> shards) {
    var byName = new TreeMap<String, Shard>();
    shards.forEach(shard -> byName.put(shard.name(), shard));
    return new Ledger(byName, SlotMap.NONE);
  }
}
