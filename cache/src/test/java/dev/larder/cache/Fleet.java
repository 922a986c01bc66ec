package dev.larder.cache;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.larder.cache.internal.store.KeyNames;
import dev.larder.cache.internal.store.MemoryStore;
import dev.larder.cache.testing.Eventually;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Several instances of one application, each with its own client.
final class Fleet implements AutoCloseable {
  static final Duration LIFETIME = Duration.ofMinutes(10);

  private final List<Larder> clients = new ArrayList<>();
  private final Function<LarderBuilder, Larder> opener;
  private final String namespace = UUID.randomUUID().toString();

  private Fleet(Function<LarderBuilder, Larder> opener) {
    this.opener = opener;
  }

  /// Instances whose time-out is so long that a busy machine never looks like an outage.
  static Fleet on(String... urls) {
    return new Fleet(builder -> builder.connect(urls));
  }

  /// Instances that share one store in memory, as they would a server.
  static Fleet inMemory(Ticker ticker) {
    var store = new MemoryStore(1L << 28, ticker);
    var random = new Random(1);
    return new Fleet(builder -> builder.simulated(ticker, random).open(background -> store));
  }

  LarderBuilder builder() {
    return Larder.builder().namespace(namespace).timeout(Eventually.LIMIT);
  }

  Larder client() {
    return client(builder());
  }

  Larder client(LarderBuilder builder) {
    return adopt(opener.apply(builder));
  }

  Larder adopt(Larder client) {
    clients.add(client);
    return client;
  }

  /// Begins the cache of names in a new instance.
  CacheBuilder<Long, String> names() {
    return names(client());
  }

  /// No lease lapses and no wait ends by itself, unless a test asks for that.
  static CacheBuilder<Long, String> names(Larder client) {
    return client
        .cache("names", Long.class, String.class)
        .timeToLive(LIFETIME)
        .leaseTime(Eventually.LIMIT)
        .maxWait(Eventually.LIMIT);
  }

  List<Cache<Long, String>> instances(int count, Loader<Long, String> loader) {
    return IntStream.range(0, count).mapToObj(i -> names().build(loader)).toList();
  }

  KeyNames keyNames() {
    return KeyNames.of(namespace, "names");
  }

  static long total(List<? extends Cache<?, ?>> caches, CacheEvent event) {
    return caches.stream().mapToLong(cache -> cache.count(event)).sum();
  }

  /// Reads a key until it comes from the local tier.
  static <K> void holdLocally(Cache<K, ?> cache, K key) {
    Eventually.holds(
        () -> {
          long before = cache.count(CacheEvent.LOCAL_HIT);
          cache.get(key);
          return cache.count(CacheEvent.LOCAL_HIT) > before;
        });
  }

  @Override
  public void close() {
    clients.forEach(Larder::close);
  }
}
