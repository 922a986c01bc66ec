package dev.larder.cache;

import java.util.Map;
import java.util.Set;

/// Reads many rows from the database at once.
@FunctionalInterface
public interface BulkLoader<K, V> {
  /// Returns the rows that exist. A key that is left out is cached as absent.
  Map<K, V> loadAll(Set<K> keys) throws Exception;
}
