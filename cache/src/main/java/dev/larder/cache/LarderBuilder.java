package dev.larder.cache;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.larder.cache.internal.redis.LinkSettings;
import dev.larder.cache.internal.redis.RedisStore;
import dev.larder.cache.internal.store.Background;
import dev.larder.cache.internal.store.Environment;
import dev.larder.cache.internal.store.MemoryStore;
import dev.larder.cache.internal.store.Store;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Configures a client. [Larder#connect] is the short way.
public final class LarderBuilder {
  private static final Duration MIN_TIMEOUT = Duration.ofMillis(50);

  private Duration timeout = Duration.ofMillis(500);
  private boolean trustsRestarts;
  private Consumer<ClientOptions.Builder> clientOptions = options -> {};
  private String namespace = "";
  private @Nullable Supplier<@Nullable CacheTransaction> transactions;
  private @Nullable Executor executor;
  private Ticker ticker = Ticker.systemTicker();
  private RandomGenerator random = new SecureRandom();

  LarderBuilder() {}

  /// The longest wait for one reply. By default 500 ms. A server that is silent for longer counts
  /// as down, and the local tier is set aside 200 ms after that.
  public LarderBuilder timeout(Duration time) {
    timeout = Require.atLeast("timeout", time, MIN_TIMEOUT);
    return this;
  }

  /// Keeps this application's caches and locks apart from others of the same name on the server.
  public LarderBuilder namespace(String name) {
    namespace = requireNonNull(name);
    return this;
  }

  /// Goes on using entries and guards after a restart or failover, which by default empties the
  /// cache. If the server lost its last writes, invalidated rows then come back until they expire,
  /// and a guard refuses the newest rows. Set it in all processes or none.
  public LarderBuilder keepEntriesAcrossRestarts() {
    trustsRestarts = true;
    return this;
  }

  /// Tells caches which database transaction, if any, the calling thread is in.
  public LarderBuilder transactions(Supplier<@Nullable CacheTransaction> current) {
    transactions = requireNonNull(current);
    return this;
  }

  /// Runs the asynchronous methods, whose tasks block. By default a pool of up to 64 threads.
  public LarderBuilder executor(Executor blocking) {
    executor = requireNonNull(blocking);
    return this;
  }

  /// Adjusts Lettuce, as for TLS. The protocol, reconnection and time-outs stay Larder's.
  public LarderBuilder clientOptions(Consumer<ClientOptions.Builder> customizer) {
    clientOptions = requireNonNull(customizer);
    return this;
  }

  /// Connects to a server, to its sentinels, or to any nodes of a cluster. If none answers, the
  /// client starts all the same and keeps trying.
  ///
  /// @throws IllegalStateException if the server refuses, as for a wrong password
  public Larder connect(String... urls) {
    return connect(Stream.of(urls).map(RedisURI::create).toList());
  }

  public Larder connect(List<RedisURI> uris) {
    Require.argument(!uris.isEmpty(), "Give at least one URL, such as redis://localhost:6379.");
    return open(
        background ->
            RedisStore.open(
                uris, new LinkSettings(timeout, trustsRestarts), clientOptions, background));
  }

  /// As [#localOnly(long)], with 64 MiB.
  public Larder localOnly() {
    return localOnly(64L << 20);
  }

  /// Makes a client that needs no server. Its caches belong to this process alone, and together
  /// hold about `maxBytes` of encoded entries beside their local tiers.
  public Larder localOnly(long maxBytes) {
    Require.argument(
        maxBytes >= 1 << 20, "localOnly needs at least a MiB; got " + maxBytes + " bytes.");
    return open(background -> new MemoryStore(maxBytes, ticker));
  }

  /// For tests that move time or replay a seed.
  LarderBuilder simulated(Ticker time, RandomGenerator seeded) {
    ticker = time;
    random = seeded;
    return this;
  }

  Larder open(Function<Background, Store> opener) {
    var background = new Background();
    try {
      var environment = new Environment(opener.apply(background), ticker, random, background);
      return new Larder(
          environment, namespace, transactions, executor == null ? background.async() : executor);
    } catch (RuntimeException e) {
      background.close();
      throw e;
    }
  }
}
