package dev.larder.cache;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;

/// A named cache in front of a database, shared by every process that builds it on the same server.
/// Thread-safe. Keys and values are never null.
///
/// Reads and invalidations do not fail when the server does. A loader's unchecked exception reaches
/// its callers as it is, and a checked one inside a [LoadException].
public interface Cache<K, V> {
  /// A change to the database.
  @FunctionalInterface
  interface Update<E extends Exception> {
    void run() throws E;
  }

  /// A change to the database that returns the row as it now stands.
  @FunctionalInterface
  interface Save<V, E extends Exception> {
    V run() throws E;
  }

  String name();

  /// Returns the value, loading it if need be; or nothing, if the database has none.
  ///
  /// @throws OverloadedException if the gate to the database stays full, and there is no fallback
  Optional<V> get(K key);

  /// Returns the values that exist, in the order of their keys. With a [BulkLoader], all the misses
  /// that nobody else is loading take one load.
  Map<K, V> getAll(Collection<? extends K> keys);

  /// As [#get], without blocking. The load runs on another thread, outside any transaction.
  CompletableFuture<Optional<V>> getAsync(K key);

  CompletableFuture<Map<K, V>> getAllAsync(Collection<? extends K> keys);

  /// Changes, inserts or deletes the row, then invalidates it. It invalidates even if the update
  /// throws, since the database may have committed all the same.
  <E extends Exception> void update(K key, Update<E> update) throws E;

  CompletableFuture<Void> updateAsync(K key, Update<?> update);

  /// Saves the row and caches what the save returns. Of racing saves, neither stays cached.
  <E extends Exception> V writeThrough(K key, Save<V, E> save) throws E;

  /// Says that the row has changed or come to exist. Call it after the commit. If the server cannot
  /// be reached this returns, and the invalidation is retried until it lands.
  void invalidate(K key);

  void invalidateAll(Collection<? extends K> keys);

  /// Invalidates every entry, and the guard, with one write to the server.
  void clear();

  /// How long the cached entry may still be served; nothing, if none is cached.
  Optional<Duration> remainingLifetime(K key);

  /// Loads the keys that are not cached yet, at a pace that the database can bear, and returns when
  /// done. `progress` hears how many keys are done so far.
  void warmUp(Iterable<? extends K> keys, int keysPerSecond, LongConsumer progress);

  /// Builds the guard afresh, which drops deleted keys from it. The old one serves meanwhile.
  ///
  /// @return false if a later rebuild took over
  boolean rebuildGuard();

  /// The queue that [CacheBuilder#writeBehind] set up.
  WriteBehind<K, V> writeBehind();

  /// A read in two steps, for frameworks that cannot pass a loader.
  ManualAccess<K, V> manual();

  long count(CacheEvent event);

  int undeliveredInvalidations();
}
