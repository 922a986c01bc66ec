package dev.larder.cache;

import static java.util.Objects.requireNonNull;

import dev.larder.cache.codec.Codec;
import dev.larder.cache.internal.lock.QuorumLock;
import dev.larder.cache.internal.redis.RedisStore;
import dev.larder.cache.internal.store.Environment;
import dev.larder.cache.internal.store.KeyNames;
import dev.larder.cache.lock.DistributedLock;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A client of Larder, Redis or Valkey, and the source of caches and locks. Make one for the whole
/// application, and close it at the end.
///
/// ```java
/// try (var larder = Larder.connect("redis://localhost:6379")) {
///   Cache<Long, Product> products = larder.cache("products", Long.class, Product.class)
///       .timeToLive(Duration.ofMinutes(10))
///       .build(repository::findById);
///   Optional<Product> product = products.get(42L);
///   products.update(42L, () -> repository.save(changed));
/// }
/// ```
public final class Larder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Larder.class);

  private static final Duration MIN_LOCK_LEASE = Duration.ofMillis(100);
  private static final Duration RELAY_PERIOD = Duration.ofMillis(500);

  final Environment environment;
  final Executor executor;
  private final String namespace;
  private final Map<String, DefaultCache<?, ?>> caches = new HashMap<>();
  private volatile @Nullable Supplier<@Nullable CacheTransaction> transactions;
  private boolean closed;

  Larder(
      Environment environment,
      String namespace,
      @Nullable Supplier<@Nullable CacheTransaction> transactions,
      Executor executor) {
    this.environment = environment;
    this.namespace = namespace;
    this.transactions = transactions;
    this.executor = executor;
  }

  /// See [LarderBuilder#connect(String...)].
  public static Larder connect(String... urls) {
    return builder().connect(urls);
  }

  /// See [LarderBuilder#localOnly()].
  public static Larder localOnly() {
    return builder().localOnly();
  }

  public static LarderBuilder builder() {
    return new LarderBuilder();
  }

  /// For a framework that is handed a client: has its caches follow these transactions, unless it
  /// [already follows][LarderBuilder#transactions] some.
  public synchronized void defaultToTransactions(Supplier<@Nullable CacheTransaction> current) {
    if (transactions == null) {
      transactions = requireNonNull(current);
    }
  }

  @Nullable CacheTransaction currentTransaction() {
    Supplier<@Nullable CacheTransaction> followed = transactions;
    return followed == null ? null : followed.get();
  }

  /// Begins a cache whose values are stored as JSON.
  public <K, V> CacheBuilder<K, V> cache(String name, Class<K> keyType, Class<V> valueType) {
    return cache(name, keyType, Codec.json(valueType));
  }

  public <K, V> CacheBuilder<K, V> cache(String name, Class<K> keyType, Codec<V> codec) {
    return new CacheBuilder<>(this, new CacheOptions<>(name, keyType, codec));
  }

  /// Returns a lock on this client's server.
  ///
  /// @param lease how long the lock outlives a holder that has died or been cut off
  public DistributedLock lock(String name, Duration lease) {
    return lockOn(List.of(this), name, lease);
  }

  /// Returns a lock that a majority of independent servers must grant, one for each client.
  public static DistributedLock redlock(List<Larder> clients, String name, Duration lease) {
    Require.argument(
        clients.size() >= 3 && Set.copyOf(clients).size() == clients.size(),
        "Redlock needs three or more different clients, each of its own server. For one server, use"
            + " lock.");
    return clients.get(0).lockOn(clients, name, lease);
  }

  /// Gives one of this client's caches an outbox, and starts delivering from it.
  ///
  /// @throws SQLException if the outbox's table cannot be read
  public <K> Outbox<K> outbox(Cache<K, ?> cache, DataSource database) throws SQLException {
    DefaultCache<?, ?> own = find(cache);
    var outbox = new Outbox<K>(database, own.id(), own.invalidations());
    outbox.relay();
    environment
        .background()
        .every(
            RELAY_PERIOD,
            () -> {
              try {
                outbox.relay();
              } catch (SQLException e) {
                LOG.warn("Cannot read the outbox of cache {}: {}", cache.name(), e.toString());
              }
            });
    return outbox;
  }

  /// Whether the server, or every primary of a cluster, is answering.
  public boolean isAvailable() {
    return environment.store().isAvailable();
  }

  /// Closes the connections and ends the threads. Queued writes stay on the server for the next
  /// process. Invalidations that still cannot be delivered are lost, and logged.
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      caches.values().forEach(DefaultCache::close);
      environment.background().close();
      environment.store().close();
    }
  }

  synchronized <K, V> Cache<K, V> open(
      CacheOptions<K, V> options, Loader<K, V> loader, @Nullable BulkLoader<K, V> bulkLoader) {
    if (closed || caches.containsKey(options.name)) {
      throw new IllegalStateException(
          "Cannot build cache %s: %s"
              .formatted(
                  options.name,
                  closed
                      ? "the client is closed."
                      : "this client has one of that name. Share it, or pick another name."));
    }
    DefaultCache<K, V> cache = new Assembly<>(this, options).assemble(loader, bulkLoader);
    caches.put(options.name, cache);
    return cache;
  }

  KeyNames namesOf(String name) {
    return KeyNames.of(namespace, name);
  }

  RedisStore server(String feature) {
    if (environment.store() instanceof RedisStore server) {
      return server;
    }
    throw new IllegalStateException(
        feature + " needs a server, and this client is local-only. Use Larder.connect.");
  }

  private DistributedLock lockOn(List<Larder> clients, String name, Duration lease) {
    List<RedisStore> servers = clients.stream().map(client -> client.server("A lock")).toList();
    return new QuorumLock(
        environment,
        servers,
        namesOf(name),
        "lock",
        Require.atLeast("lease", lease, MIN_LOCK_LEASE));
  }

  private synchronized DefaultCache<?, ?> find(Cache<?, ?> cache) {
    DefaultCache<?, ?> own = caches.get(cache.name());
    Require.argument(cache.equals(own), "Cache " + cache.name() + " was built by another client.");
    return requireNonNull(own);
  }
}
