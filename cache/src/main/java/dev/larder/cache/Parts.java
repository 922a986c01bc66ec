package dev.larder.cache;

import dev.larder.cache.internal.guard.Guard;
import dev.larder.cache.internal.lease.Content;
import dev.larder.cache.internal.lease.Entries;
import dev.larder.cache.internal.lease.Invalidations;
import dev.larder.cache.internal.lease.Leases;
import dev.larder.cache.internal.store.Environment;
import dev.larder.cache.internal.store.KeyNames;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The collaborators that the read and write paths of one cache share.
///
/// @param guard null if the cache has none
/// @param queue null unless the cache writes behind
record Parts<K, V>(
    Environment environment,
    KeyNames names,
    Counters counters,
    Values<V> values,
    Lifetimes<K> lifetimes,
    LocalTier<K, V> local,
    Entries entries,
    Leases leases,
    Invalidations invalidations,
    @Nullable Guard guard,
    @Nullable QueuedWrites<K, V> queue) {
  long nanoTime() {
    return environment.ticker().read();
  }

  /// Returns a row as it is to be stored, or null if it cannot be encoded.
  @Nullable Content contentOf(K key, Optional<V> row, long now, long loadMillis) {
    if (row.isEmpty()) {
      return lifetimes.absent(now, loadMillis);
    }
    byte[] payload = values.tryEncode(row.get());
    return payload == null ? null : lifetimes.present(key, payload, now, loadMillis);
  }
}
