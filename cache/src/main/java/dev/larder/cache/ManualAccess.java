package dev.larder.cache;

import java.util.concurrent.CompletableFuture;

/// Reads and writes in which the caller does the database's part between two calls, for frameworks
/// such as Spring's. Each [Claim] must be closed.
public interface ManualAccess<K, V> {
  /// Returns a hit, or else the duty to load the key. It waits for others' loads as `get` does.
  Claim<V> read(K key);

  /// As [#read], without blocking.
  CompletableFuture<Claim<V>> readAsync(K key);

  /// Returns a hit, or a miss that carries no duty. Never waits for a load.
  Claim<V> peek(K key);

  /// Begins a write-through. Call it before changing the database.
  Claim<V> write(K key);

  /// Begins a write-through for a change that is already made, and began at that reading of
  /// `System.nanoTime()`. If the key may have been written since then, filling only invalidates it.
  Claim<V> wrote(K key, long beganAtNanos);
}
