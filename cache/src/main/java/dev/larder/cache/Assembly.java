package dev.larder.cache;

import static java.util.Objects.requireNonNull;

import dev.larder.cache.codec.Codec;
import dev.larder.cache.internal.guard.Guard;
import dev.larder.cache.internal.lease.Entries;
import dev.larder.cache.internal.lease.Invalidations;
import dev.larder.cache.internal.lease.Leases;
import dev.larder.cache.internal.objects.KeyText;
import dev.larder.cache.internal.queue.WriteQueue;
import dev.larder.cache.internal.store.Environment;
import dev.larder.cache.internal.store.KeyNames;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Puts one cache together from its options, and starts its background work.
final class Assembly<K, V> {
  private static final Logger LOG = LoggerFactory.getLogger(Cache.class);
  private static final Duration RETRY_PERIOD = Duration.ofMillis(100);
  private static final Duration TOUCH_PERIOD = Duration.ofSeconds(1);
  private static final int RENEWALS_PER_LEASE = 3;
  private static final int CHECKS_PER_REFRESH = 4;

  private final Larder larder;
  private final Environment environment;
  private final CacheOptions<K, V> options;
  private final KeyNames names;

  Assembly(Larder larder, CacheOptions<K, V> options) {
    this.larder = larder;
    this.options = options;
    environment = larder.environment;
    names = larder.namesOf(options.name);
  }

  DefaultCache<K, V> assemble(Loader<K, V> loader, @Nullable BulkLoader<K, V> bulkLoader) {
    Parts<K, V> parts = parts();
    var gate = new Gate(options.name, options.maxConcurrentLoads, options.maxWait);
    var filler =
        new Filler<>(
            parts,
            gate,
            new Filler.Settings<>(loader, bulkLoader, options.staleLimit, options.fallback));
    var reads =
        new ReadPath<>(
            parts,
            filler,
            new ReadPath.Settings<>(options.admits, options.maxWait, options.refreshInBackground));
    var cache =
        new DefaultCache<>(options.name, parts, reads, larder::currentTransaction, larder.executor);
    start(cache, parts);
    return cache;
  }

  private Parts<K, V> parts() {
    var lifetimes = new Lifetimes<K>(options.validate(), environment.random());
    var counters = new Counters();
    var values = new Values<>(options.name, options.codec, counters);
    var local =
        new LocalTier<K, V>(
            options.localTierBytes, options.shareValues, values, environment.ticker(), counters);
    var entries = new Entries(environment, names, options.codec.format());
    var leases = new Leases(environment, options.leaseTime, options.staleLimit);
    WriteQueue queue = options.writer == null ? null : writeQueue();
    Guard guard = options.guards.isEmpty() ? null : guard(options.guards.get(0), entries, queue);
    var invalidations =
        new Invalidations(environment, entries, guard == null ? keyText -> () -> true : guard::add);
    QueuedWrites<K, V> writes = queue == null ? null : queuedWrites(queue, invalidations);
    return new Parts<>(
        environment,
        names,
        counters,
        values,
        lifetimes,
        local,
        entries,
        leases,
        invalidations,
        guard,
        writes);
  }

  private WriteQueue writeQueue() {
    var queue = new WriteQueue(larder.server("writeBehind"), names, options.queueCapacity);
    try {
      queue.requireSafeServer();
    } catch (ServerUnavailableException e) {
      LOG.debug("The server will be checked before the first write is queued", e);
    }
    return queue;
  }

  private QueuedWrites<K, V> queuedWrites(WriteQueue queue, Invalidations invalidations) {
    var settings =
        new QueuedWrites.Settings<>(
            requireNonNull(options.writer),
            Codec.json(options.keyType),
            options.codec,
            options.batchSize,
            options.maxWait);
    return new QueuedWrites<>(
        environment, larder.server("writeBehind"), names, queue, invalidations, settings);
  }

  private Guard guard(
      CacheOptions.GuardSource<K> source, Entries entries, @Nullable WriteQueue queue) {
    return new Guard(
        environment,
        names,
        entries,
        source.layout(),
        found -> {
          // The queue first: a write leaves it only after the database has the row.
          if (queue != null) {
            queue.keyTexts().forEach(found);
          }
          try (Stream<? extends K> keys = source.keys().get()) {
            keys.sequential().forEach(key -> found.accept(KeyText.of(key)));
          }
        });
  }

  private void start(DefaultCache<K, V> cache, Parts<K, V> parts) {
    every(options.leaseTime.dividedBy(RENEWALS_PER_LEASE), parts.leases()::renewAll);
    every(RETRY_PERIOD, parts.invalidations()::retry);
    every(TOUCH_PERIOD, parts.entries()::touchGeneration);
    Optional.ofNullable(parts.guard()).ifPresent(Guard::buildSoon);
    Optional.ofNullable(parts.queue()).ifPresent(queue -> every(options.writeDelay, queue::drain));
    CacheOptions.Schedule<K> schedule = options.schedule;
    if (schedule != null) {
      Duration period = schedule.interval().dividedBy(CHECKS_PER_REFRESH);
      every(period, () -> cache.refresh(schedule.keys().get(), schedule.interval().minus(period)));
    }
  }

  private void every(Duration period, Runnable task) {
    environment.background().every(period, task);
  }
}
