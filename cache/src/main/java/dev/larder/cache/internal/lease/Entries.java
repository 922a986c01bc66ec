package dev.larder.cache.internal.lease;

import dev.larder.cache.ServerUnavailableException;
import dev.larder.cache.internal.store.Environment;
import dev.larder.cache.internal.store.KeyNames;
import dev.larder.cache.internal.store.Reply;
import dev.larder.cache.internal.store.Shard;
import dev.larder.cache.internal.store.Watch;

/// The entries of one cache on the server.
public final class Entries {
  /// How long the server remembers that a row changed. Older transactions cache nothing.
  static final long CHANGE_MEMORY_MILLIS = 60_000;

  private final Environment environment;
  private final KeyNames names;
  private final long format;
  private final Generations generations;

  /// @param format names the encoding of values; entries in any other count as missing
  public Entries(Environment environment, KeyNames names, long format) {
    this.environment = environment;
    this.names = names;
    this.format = format;
    generations = new Generations(environment, names);
  }

  public Generation generation() {
    return generations.current();
  }

  /// Call this now and then, so that a full server does not clear the cache by evicting one key.
  public void touchGeneration() {
    generations.touch();
  }

  public Reply<Sighting> read(String keyText) {
    String key = names.entry(keyText);
    Shard shard = settled(environment.store().shardOf(key));
    Watch watch = shard.watches().watch(key);
    var reply = shard.get(key);
    return () -> {
      byte[] stored = shard.await(reply).orElse(null);
      // Asked second, since notice of an earlier clear arrives ahead of this reply.
      Generation generation = generations.current();
      Entry entry =
          (stored == null ? Entry.MISSING : Entry.decode(stored))
              .seenUnder(generation.stamp(shard, format));
      return new Sighting(
          key, shard, watch, stored, entry, generation, environment.millisAt(shard));
    };
  }

  /// Replaces an entry and any lease on it with a note of when the row changed.
  Reply<Boolean> markChanged(String keyText) {
    String key = names.entry(keyText);
    Shard shard = environment.store().shardOf(key);
    var marker = Entry.changed(0, environment.random().nextLong(), environment.millisAt(shard));
    var reply = shard.overwrite(key, marker.encode(), CHANGE_MEMORY_MILLIS);
    return () -> {
      shard.await(reply);
      return true;
    };
  }

  void clear() {
    generations.advance();
  }

  /// Stops this process from trusting what it has read of a key.
  void forget(String keyText) {
    environment.store().fireWatch(names.entry(keyText));
  }

  void forgetAll() {
    generations.forget();
  }

  static Shard settled(Shard shard) {
    if (!shard.isSettled()) {
      throw new ServerUnavailableException("The cache server is only just back");
    }
    return shard;
  }
}
