package dev.larder.cache.internal.lease;

import dev.larder.cache.ServerUnavailableException;
import dev.larder.cache.internal.store.Environment;
import dev.larder.cache.internal.store.KeyNames;
import dev.larder.cache.internal.store.Shard;
import dev.larder.cache.internal.store.Watch;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/// Keeps a cache's generation under one key. Replacing it clears the cache in one write; so does
/// losing it, or finding one from another run of the server.
///
///     | run | id | clearedAt |     8 bytes each
final class Generations {
  private static final int BYTES = 3 * Long.BYTES;
  private static final int ATTEMPTS = 5;

  private final Environment environment;
  private final String key;
  private volatile @Nullable Generation known;

  Generations(Environment environment, KeyNames names) {
    this.environment = environment;
    key = names.pinned("generation");
  }

  Generation current() {
    Generation generation = known;
    if (generation == null || !generation.isCurrent(environment.ticker().read())) {
      generation = fetch();
      known = generation;
    }
    return generation;
  }

  void advance() {
    Shard shard = environment.store().shardOf(key);
    shard.await(shard.overwrite(key, fresh(shard, environment.millisAt(shard)), Shard.FOREVER));
  }

  /// Reads the key, which is otherwise read so seldom that a full server would evict it first.
  void touch() {
    var unused = environment.store().shardOf(key).get(key);
  }

  /// Drops everything that this process has read under the present generation.
  void forget() {
    environment.store().fireWatch(key);
  }

  private Generation fetch() {
    Shard shard = Entries.settled(environment.store().shardOf(key));
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Watch watch = shard.watches().watch(key);
      byte[] stored = shard.await(shard.get(key)).orElse(null);
      if (stored != null && stored.length == BYTES) {
        var in = ByteBuffer.wrap(stored);
        if (in.getLong() == shard.run()) {
          return new Generation(in.getLong(), in.getLong(), shard, watch);
        }
      }
      long mayHaveBeenClearedAt = shard.await(shard.lastEviction());
      shard.await(shard.swap(key, stored, fresh(shard, mayHaveBeenClearedAt), Shard.FOREVER));
    }
    throw new ServerUnavailableException("The cache server does not keep " + key);
  }

  private byte[] fresh(Shard shard, long clearedAt) {
    return ByteBuffer.allocate(BYTES)
        .putLong(shard.run())
        .putLong(environment.random().nextLong())
        .putLong(clearedAt)
        .array();
  }
}
