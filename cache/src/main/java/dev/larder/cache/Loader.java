package dev.larder.cache;

import java.util.Optional;

/// Reads one row from the database.
@FunctionalInterface
public interface Loader<K, V> {
  /// Returns the row, or nothing if there is none. An exception is never cached.
  Optional<V> load(K key) throws Exception;
}
