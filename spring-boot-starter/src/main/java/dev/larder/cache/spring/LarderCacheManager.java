package dev.larder.cache.spring;

import dev.larder.cache.CacheBuilder;
import dev.larder.cache.Larder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.boot.cache.autoconfigure.CacheProperties;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.core.ResolvableType;

/// Builds each cache when it is first named.
final class LarderCacheManager implements CacheManager {
  private static final Duration DEFAULT_LIFETIME = Duration.ofMinutes(10);

  private final Map<String, SpringCache> caches = new ConcurrentHashMap<>();
  private final List<Consumer<dev.larder.cache.Cache<?, ?>>> observers = new ArrayList<>();
  private final Larder larder;
  private final LarderProperties properties;
  private final CacheProperties.Redis springProperties;
  private final ValueTypes types;
  private final List<LarderCacheCustomizer> customizers;

  LarderCacheManager(
      Larder larder,
      LarderProperties properties,
      CacheProperties springProperties,
      ValueTypes types,
      List<LarderCacheCustomizer> customizers) {
    this.larder = larder;
    this.properties = properties;
    this.springProperties = springProperties.getRedis();
    this.types = types;
    this.customizers = customizers;
    // So that a bad setting fails now, not in the first request.
    configure("defaults");
    Stream.concat(properties.caches().keySet().stream(), springProperties.getCacheNames().stream())
        .forEach(this::getCache);
  }

  @Override
  public Cache getCache(String name) {
    SpringCache cache = caches.get(name);
    return cache != null ? cache : create(name);
  }

  @Override
  public Collection<String> getCacheNames() {
    return Set.copyOf(caches.keySet());
  }

  /// Shows the observer every cache, now and as more are built.
  synchronized void observe(Consumer<dev.larder.cache.Cache<?, ?>> observer) {
    observers.add(observer);
    caches.values().forEach(cache -> observer.accept(cache.backing.cache()));
  }

  int undeliveredInvalidations() {
    return caches.values().stream()
        .mapToInt(cache -> cache.backing.cache().undeliveredInvalidations())
        .sum();
  }

  private synchronized SpringCache create(String name) {
    return caches.computeIfAbsent(
        name,
        unused -> {
          CacheBuilder<Object, TypedValue> builder = configure(name);
          customizers.forEach(customizer -> customizer.customize(name, builder));
          var cache =
              builder.build(
                  key -> {
                    throw new IllegalStateException(
                        "Cache " + name + " has no loader; its annotated methods do the loading.");
                  });
          observers.forEach(observer -> observer.accept(cache));
          return new SpringCache(
              new SpringCache.Backing(cache, types, springProperties.isCacheNullValues()),
              ResolvableType.NONE);
        });
  }

  private CacheBuilder<Object, TypedValue> configure(String name) {
    Duration lifetime =
        Optional.ofNullable(springProperties.getTimeToLive())
            .filter(time -> time.compareTo(Duration.ZERO) > 0)
            .orElse(DEFAULT_LIFETIME);
    var builder = larder.cache(name, Object.class, types).timeToLive(lifetime);
    properties
        .caches()
        .getOrDefault(name, properties.defaults())
        .applyTo(builder, properties.defaults());
    return builder;
  }
}
