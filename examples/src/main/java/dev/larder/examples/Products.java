package dev.larder.examples;

import java.time.Duration;
import java.util.Optional;

/// What one instance of the shop does with products, through some cache.
public interface Products extends AutoCloseable {
  /// A way of caching.
  @FunctionalInterface
  interface Caching {
    Products open(String serverUrl, Catalog catalog, Duration lifetime);
  }

  Optional<Product> find(long id);

  void rename(long id, String name);

  /// How long the cached product may still be served; nothing, if it is not cached.
  Optional<Duration> remainingLifetime(long id);

  @Override
  void close();
}
