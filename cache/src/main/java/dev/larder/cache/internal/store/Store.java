package dev.larder.cache.internal.store;

import dev.larder.cache.ServerUnavailableException;

/// Where shared state lives: one server, a cluster, or this process's memory.
public interface Store extends AutoCloseable {
  /// Returns the shard that holds a key, or fails at once if that shard is down.
  Shard shardOf(String key);

  /// Whether every shard is up.
  boolean isAvailable();

  /// How many primaries have been replaced. Writes sent to one just before may be lost.
  int failovers();

  /// Fires the watch on a key without asking the server.
  default void fireWatch(String key) {
    try {
      shardOf(key).watches().fire(key);
    } catch (ServerUnavailableException alreadyFired) {
      // A shard fires all its watches as it closes.
    }
  }

  @Override
  void close();
}
