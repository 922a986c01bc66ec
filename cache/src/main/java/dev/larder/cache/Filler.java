package dev.larder.cache;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.larder.cache.internal.lease.Content;
import dev.larder.cache.internal.lease.Lease;
import dev.larder.cache.internal.lease.Sighting;
import dev.larder.cache.internal.store.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs loads, stores what they return, and finds what to serve when they fail.
final class Filler<K, V> {
  private static final Logger LOG = LoggerFactory.getLogger(Cache.class);

  private final Parts<K, V> parts;
  private final Gate gate;
  private final Settings<K, V> settings;

  /// @param bulkLoader null if keys are loaded one by one
  /// @param staleLimit how long past its expiry a value may stand in for a failed load
  /// @param fallback null if a full gate is an error
  record Settings<K, V>(
      Loader<K, V> loader,
      @Nullable BulkLoader<K, V> bulkLoader,
      Duration staleLimit,
      @Nullable Function<K, Optional<V>> fallback) {}

  Filler(Parts<K, V> parts, Gate gate, Settings<K, V> settings) {
    this.parts = parts;
    this.gate = gate;
    this.settings = settings;
  }

  /// Finishes probes that are at [Probe.Step#LOAD]. However this ends, their leases end too.
  void load(List<Probe<K, V>> probes, Caller caller) {
    try {
      if (settings.bulkLoader() == null) {
        probes.forEach(probe -> loadTogether(List.of(probe), caller));
      } else if (!probes.isEmpty()) {
        loadTogether(probes, caller);
      }
    } finally {
      probes.forEach(probe -> endLease(probe, Lease::release));
    }
  }

  /// Opens the gate for a load that the caller makes itself.
  Gate.Pass admit(Caller caller) {
    return gate.enter(caller);
  }

  /// Stores each probe's answer under its lease, now or when the caller's transaction commits.
  void store(List<Probe<K, V>> probes, Caller caller, long loadNanos) {
    var fills = new ArrayList<Map.Entry<Lease, Content>>();
    for (Probe<K, V> probe : probes) {
      endLease(
          probe,
          lease -> {
            Content content =
                parts.contentOf(
                    probe.key, probe.answer, lease.now(), NANOSECONDS.toMillis(loadNanos));
            if (content == null) {
              lease.decline();
            } else {
              fills.add(Map.entry(lease, content));
            }
          });
    }
    CacheTransaction transaction = caller.transaction();
    if (transaction != null) {
      fills.forEach(fill -> fill.getKey().stage(transaction, fill.getValue()));
    }
    CacheTransaction.afterCompletion(
        transaction,
        committed -> {
          if (committed) {
            Reply.pipeline(
                fills,
                fill -> fill.getKey().fill(fill.getValue()),
                (fill, stored) -> countFill(stored),
                fill -> countFill(false));
          } else {
            fills.forEach(fill -> fill.getKey().decline());
          }
        });
  }

  /// Finishes a probe whose load failed with the best value that is allowed, or rethrows.
  void recover(Probe<K, V> probe, RuntimeException failure) {
    boolean overloaded = failure instanceof OverloadedException;
    parts.counters().count(overloaded ? CacheEvent.OVERLOAD : CacheEvent.LOAD_FAILURE);
    Sighting seen = probe.seen;
    Probe.Reserve<V> reserve = probe.reserve;
    Function<K, Optional<V>> fallback = settings.fallback();
    long expiredFor =
        seen == null
            ? Long.MAX_VALUE
            : seen.millisAt(parts.nanoTime()) - seen.content().expiresAt();
    if (reserve != null && expiredFor < settings.staleLimit().toMillis()) {
      LOG.debug("A load failed, so the cached value is served", failure);
      parts.counters().count(expiredFor < 0 ? CacheEvent.SERVER_HIT : CacheEvent.STALE_HIT);
      probe.finish(reserve.value());
    } else if (overloaded && fallback != null) {
      probe.finish(fallback.apply(probe.key));
    } else {
      throw failure;
    }
  }

  /// Takes the probe's lease, if it has one, and hands it to whatever will end it.
  static void endLease(Probe<?, ?> probe, Consumer<Lease> ending) {
    Lease lease = probe.lease;
    if (lease != null) {
      ending.accept(lease);
      probe.lease = null;
    }
  }

  private void loadTogether(List<Probe<K, V>> probes, Caller caller) {
    long start = parts.nanoTime();
    try (Gate.Pass pass = gate.enter(caller)) {
      QueuedWrites<K, V> queue = parts.queue();
      if (queue != null) {
        queue.answer(probes);
      }
      query(Probe.at(Probe.Step.LOAD, probes));
    } catch (Exception e) {
      RuntimeException failure = LoadException.unchecked(e);
      if (!Thread.currentThread().isInterrupted()) { // One caller's interruption fails no other.
        probes.forEach(probe -> endLease(probe, lease -> lease.fail(failure)));
      }
      Probe.at(Probe.Step.LOAD, probes).forEach(probe -> recover(probe, failure));
      return;
    }
    store(probes, caller, parts.nanoTime() - start);
  }

  private void query(List<Probe<K, V>> probes) throws Exception {
    parts.counters().of(CacheEvent.LOAD).add(probes.size());
    BulkLoader<K, V> bulkLoader = settings.bulkLoader();
    if (bulkLoader != null && probes.size() > 1) {
      Set<K> keys =
          probes.stream()
              .map(probe -> probe.key)
              .collect(Collectors.toCollection(LinkedHashSet::new));
      Map<K, V> rows =
          requireNonNull(
              bulkLoader.loadAll(keys), "The bulk loader returned null; return an empty map");
      probes.forEach(probe -> probe.finish(Optional.ofNullable(rows.get(probe.key))));
    } else {
      for (Probe<K, V> probe : probes) {
        probe.finish(
            requireNonNull(
                settings.loader().load(probe.key),
                "The loader returned null; return Optional.empty()"));
      }
    }
  }

  private void countFill(boolean stored) {
    if (!stored) {
      parts.counters().count(CacheEvent.DISCARDED_FILL);
    }
  }
}
