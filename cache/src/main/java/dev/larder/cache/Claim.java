package dev.larder.cache;

import java.util.Optional;

/// The outcome of a [ManualAccess] call: a hit, or a turn to fill the cache. Not thread-safe.
public interface Claim<V> extends AutoCloseable {
  boolean isHit();

  /// What was cached. Empty for a miss, and for a row that is known to be absent.
  Optional<V> value();

  /// Caches the row, or its absence, unless it has changed since the claim was made.
  default void fill(Optional<V> row) {}

  /// Gives up a turn that was not used.
  @Override
  default void close() {}
}
