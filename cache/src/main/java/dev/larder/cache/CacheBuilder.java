package dev.larder.cache;

import static java.util.Objects.requireNonNull;

import dev.larder.cache.internal.guard.Layout;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Configures one cache. Only [#timeToLive] is required, and every safe protection is on by
/// default.
public final class CacheBuilder<K, V> {
  private final Larder larder;
  private final CacheOptions<K, V> options;

  CacheBuilder(Larder larder, CacheOptions<K, V> options) {
    this.larder = larder;
    this.options = options;
  }

  /// The longest that a value is served after it was loaded.
  public CacheBuilder<K, V> timeToLive(Duration lifetime) {
    options.timeToLive = Require.positive("timeToLive", lifetime);
    return this;
  }

  /// How long a row is known to be absent. By default 30 seconds, or `timeToLive` if that is less.
  public CacheBuilder<K, V> absentTimeToLive(Duration lifetime) {
    options.absentTimeToLive = Require.positive("absentTimeToLive", lifetime);
    return this;
  }

  /// The largest share by which a lifetime is cut at random, to spread expiry. By default 0.1.
  public CacheBuilder<K, V> jitter(double share) {
    options.jitter = Require.fraction("jitter", share);
    return this;
  }

  /// The last share of a lifetime, in which one reader reloads while the others are served. By
  /// default 0.1; a slow load widens it, and 0 turns it off.
  public CacheBuilder<K, V> refreshAhead(double share) {
    options.refreshAhead = Require.fraction("refreshAhead", share);
    return this;
  }

  /// Runs early refreshes on another thread, so that no reader waits for one. The loader must not
  /// rely on its caller's thread.
  public CacheBuilder<K, V> refreshInBackground() {
    options.refreshInBackground = true;
    return this;
  }

  /// Goes on serving a value past `timeToLive`, while the first read after that refreshes it in the
  /// background. Invalidation works as ever. An entry that nobody reads for 30 days is dropped.
  public CacheBuilder<K, V> neverExpire() {
    options.neverExpire = true;
    return refreshInBackground();
  }

  /// Keeps these keys loaded and at most `interval` old, whether or not they are read. The
  /// processes share the work. `keys` is called four times in each interval.
  public CacheBuilder<K, V> refreshEvery(
      Duration interval, Supplier<? extends Collection<? extends K>> keys) {
    options.schedule =
        new CacheOptions.Schedule<>(Require.positive("refreshEvery", interval), keys);
    return this;
  }

  /// Gives a longer lifetime to a key that this process has read so often since it last loaded it.
  public CacheBuilder<K, V> hotKeys(int reads, Duration lifetime) {
    options.hotReads = Require.positive("The reads of hotKeys", reads);
    options.hotTimeToLive = Require.positive("The lifetime of hotKeys", lifetime);
    return this;
  }

  /// Serves a value up to so long past its expiry if its load fails; never an invalidated one.
  public CacheBuilder<K, V> serveStaleOnFailure(Duration limit) {
    options.staleLimit = Require.positive("serveStaleOnFailure", limit);
    return this;
  }

  /// The size of the local tier, counted in encoded bytes. By default 32 MiB; 0 turns it off.
  public CacheBuilder<K, V> localTierBytes(long bytes) {
    Require.argument(bytes >= 0, "localTierBytes must not be negative; got " + bytes + ".");
    options.localTierBytes = bytes;
    return this;
  }

  /// Promises that callers never change a value, so the local tier can give them all one object. By
  /// default it does so only with deeply immutable values, and decodes others for each caller.
  public CacheBuilder<K, V> shareValues() {
    options.shareValues = true;
    return this;
  }

  /// How long others wait for a loading process that has died. By default 3 seconds. A live one
  /// renews its lease, so loads may take longer.
  public CacheBuilder<K, V> leaseTime(Duration time) {
    options.leaseTime = Require.atLeast("leaseTime", time, Duration.ofMillis(100));
    return this;
  }

  /// Bounds each wait: for another's load, after which the caller loads too; and for room in the
  /// gate or the write-behind queue. By default 10 seconds.
  public CacheBuilder<K, V> maxWait(Duration time) {
    options.maxWait = Require.atLeast("maxWait", time, Duration.ZERO);
    return this;
  }

  /// The size of the gate: how many loads this process runs at once for this cache. By default 64.
  public CacheBuilder<K, V> maxConcurrentLoads(int loads) {
    options.maxConcurrentLoads = Require.positive("maxConcurrentLoads", loads);
    return this;
  }

  /// Answers a read that found the gate full, in place of an [OverloadedException]. Never cached.
  public CacheBuilder<K, V> whenOverloaded(Function<K, Optional<V>> fallback) {
    options.fallback = requireNonNull(fallback);
    return this;
  }

  /// Answers keys that fail a test as absent, with no request. It runs on every read.
  public CacheBuilder<K, V> validKeys(Predicate<? super K> test) {
    options.admits = options.admits == null ? test::test : options.admits.and(test);
    return this;
  }

  /// Answers these keys as absent. The set is not copied, so a concurrent one can change at any
  /// time.
  public CacheBuilder<K, V> deniedKeys(Set<? extends K> keys) {
    return validKeys(key -> !keys.contains(key));
  }

  /// Keeps a Bloom filter of the existing keys on the server, and answers others as absent. Every
  /// insert must then be reported to the cache, by `update`, `invalidate` or any other write.
  ///
  /// @param allKeys streams the keys from the database whenever the filter is built; it is closed
  public CacheBuilder<K, V> bloomGuard(
      long expectedKeys,
      double falsePositiveRate,
      Supplier<? extends Stream<? extends K>> allKeys) {
    options.guards.add(
        new CacheOptions.GuardSource<>(
            Layout.Bloom.sized(expectedKeys, falsePositiveRate), allKeys));
    return this;
  }

  /// As [#bloomGuard], but exact, with one bit for each id from 0 to `maxId`. Ids outside that
  /// range are all refused, until one of them exists; then they all pass.
  public CacheBuilder<K, V> allowList(long maxId, Supplier<? extends Stream<? extends K>> allKeys) {
    Require.argument(
        options.keyType == Long.class || options.keyType == Integer.class,
        "allowList needs Long or Integer keys, not "
            + options.keyType.getName()
            + ". Use bloomGuard.");
    options.guards.add(new CacheOptions.GuardSource<>(Layout.AllowList.upTo(maxId), allKeys));
    return this;
  }

  /// Sets up [Cache#writeBehind]. Reads then fail while the server is down, since the database may
  /// lack the latest writes.
  public CacheBuilder<K, V> writeBehind(WriteBehind.Writer<K, V> writer) {
    options.writer = requireNonNull(writer);
    return this;
  }

  /// By default a batch has up to 100 writes, waits 200 ms to fill, and 100,000 keys can be queued.
  public CacheBuilder<K, V> writeBehindLimits(int batchSize, Duration delay, int capacity) {
    options.batchSize = Require.positive("batchSize", batchSize);
    options.writeDelay = Require.positive("delay", delay);
    options.queueCapacity = Require.positive("capacity", capacity);
    return this;
  }

  /// Builds a cache that loads keys one by one.
  ///
  /// @throws IllegalStateException if settings contradict each other, or the name is taken
  public Cache<K, V> build(Loader<K, V> loader) {
    return larder.open(options, requireNonNull(loader), null);
  }

  /// Builds a cache that loads several misses at once with `bulkLoader`.
  public Cache<K, V> build(Loader<K, V> loader, BulkLoader<K, V> bulkLoader) {
    return larder.open(options, requireNonNull(loader), requireNonNull(bulkLoader));
  }
}
