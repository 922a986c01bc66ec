package dev.larder.cache.spring;

import dev.larder.cache.CacheBuilder;

/// A bean that sets what properties cannot, such as a guard. Spring's caches have no loader of
/// their own, so the settings that load in the background or after a failure do not apply.
@FunctionalInterface
public interface LarderCacheCustomizer {
  void customize(String cacheName, CacheBuilder<Object, ?> builder);
}
