package dev.larder.sentinel.watch;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Shard;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/// One sentinel's mind.
public final class Watch {
  private static final long LONGEST_PERIOD_MILLIS = 500;
  private static final int STEPS_PER_PERIOD = 4;

  private final World world;
  private final Supplier<Consensus> group;
  private final Council council;
  private final Map<String, ShardWatch> shards = new TreeMap<>();
  private long steppedAt = Contact.NEVER;
  private long period = LONGEST_PERIOD_MILLIS;

  public Watch(World world, Address self, Supplier<Consensus> group) {
    this.world = world;
    this.group = group;
    council = new Council(world, self);
  }

  /// Does all that is due, and returns how many milliseconds may pass before the next call. Call it
  /// also when the ledger has changed.
  public long step() {
    long now = world.now();
    if (now - steppedAt > Math.max(period, LONGEST_PERIOD_MILLIS)) {
      shards.values().forEach(shard -> shard.excuse(now - steppedAt));
    }
    steppedAt = now;
    Consensus consensus = group.get();
    council.step(consensus, period, this::step);
    consensus.ledger().shards().values().forEach(this::update);
    period = LONGEST_PERIOD_MILLIS;
    for (ShardWatch shard : shards.values()) {
      shard.step();
      period = Math.min(period, shard.period());
    }
    return Math.max(ShardWatch.HURRIED_MILLIS / 2, period / STEPS_PER_PERIOD);
  }

  public Collection<ShardWatch> shards() {
    return shards.values();
  }

  public Optional<ShardWatch> find(String name) {
    return Optional.ofNullable(shards.get(name));
  }

  public Council council() {
    return council;
  }

  /// The part of this member's [Opinion] that is about primaries.
  public Map<String, Long> primariesDown() {
    return shards.values().stream()
        .filter(watch -> watch.contact(watch.shard().primary().address()).isDown())
        .collect(Collectors.toMap(watch -> watch.shard().name(), watch -> watch.shard().epoch()));
  }

  private void update(Shard shard) {
    ShardWatch known = shards.get(shard.name());
    if (known != null && shard.isWatched() && known.shard().id().equals(shard.id())) {
      known.update(shard);
      return;
    }
    if (known != null) {
      shards.remove(shard.name());
      known.end(shard);
    }
    if (shard.isWatched()) {
      shards.put(shard.name(), new ShardWatch(world, council, shard, this::step));
      world.announce(
          Event.aboutPrimary("+monitor", shard).adding("quorum " + shard.options().quorum()));
    }
  }
}
