package dev.larder.cache;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.larder.cache.internal.lease.Invalidations;
import dev.larder.cache.internal.lease.Sighting;
import dev.larder.cache.internal.objects.KeyText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Joins the read and write paths behind [Cache].
final class DefaultCache<K, V> implements Cache<K, V> {
  private final String name;
  private final Parts<K, V> parts;
  private final ReadPath<K, V> reads;
  private final WritePath<K, V> writes;
  private final Supplier<@Nullable CacheTransaction> transactions;
  private final Executor executor;
  private final ManualAccess<K, V> manual;

  DefaultCache(
      String name,
      Parts<K, V> parts,
      ReadPath<K, V> reads,
      Supplier<@Nullable CacheTransaction> transactions,
      Executor executor) {
    this.name = name;
    this.parts = parts;
    this.reads = reads;
    this.transactions = transactions;
    this.executor = executor;
    writes = new WritePath<>(parts);
    manual = new ManualPath<>(reads, writes, transactions, executor);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Optional<V> get(K key) {
    CacheTransaction transaction = transactions.get();
    Claim<V> hit = reads.findLocally(key, transaction);
    return hit != null ? hit.value() : reads.resolve(key, Caller.onThisThread(transaction));
  }

  @Override
  public Map<K, V> getAll(Collection<? extends K> keys) {
    return getAll(keys, Caller.onThisThread(transactions.get()));
  }

  @Override
  public CompletableFuture<Optional<V>> getAsync(K key) {
    Claim<V> hit = reads.findLocally(key, null);
    return hit != null
        ? completedFuture(hit.value())
        : CompletableFuture.supplyAsync(
            () -> reads.resolve(key, Caller.onThisThread(null)), executor);
  }

  @Override
  public CompletableFuture<Map<K, V>> getAllAsync(Collection<? extends K> keys) {
    List<K> copy = List.copyOf(keys);
    return CompletableFuture.supplyAsync(() -> getAll(copy, Caller.onThisThread(null)), executor);
  }

  @Override
  public <E extends Exception> void update(K key, Update<E> update) throws E {
    List<String> keyTexts = List.of(KeyText.of(requireNonNull(key)));
    try {
      update.run();
    } finally {
      writes.invalidate(keyTexts, transactions.get());
    }
  }

  @Override
  public CompletableFuture<Void> updateAsync(K key, Update<?> update) {
    return CompletableFuture.runAsync(
        () -> {
          try {
            update(key, update);
          } catch (Exception e) {
            throw new CompletionException(e);
          }
        },
        executor);
  }

  @Override
  public <E extends Exception> V writeThrough(K key, Save<V, E> save) throws E {
    try (Claim<V> claim = manual.write(requireNonNull(key))) {
      V row = requireNonNull(save.run(), "The save returned null; to delete a row, use update");
      claim.fill(Optional.of(row));
      return row;
    }
  }

  @Override
  public void invalidate(K key) {
    invalidateAll(List.of(key));
  }

  @Override
  public void invalidateAll(Collection<? extends K> keys) {
    writes.invalidate(
        keys.stream().map(key -> KeyText.of(requireNonNull(key))).toList(), transactions.get());
  }

  @Override
  public void clear() {
    writes.clear(transactions.get());
  }

  @Override
  public Optional<Duration> remainingLifetime(K key) {
    String keyText = KeyText.of(key);
    try {
      Sighting seen = parts.entries().read(keyText).join();
      long millis = seen.content().expiresAt() - seen.now();
      return millis > 0 && !parts.invalidations().isOwed(keyText)
          ? Optional.of(Duration.ofMillis(millis))
          : Optional.empty();
    } catch (ServerUnavailableException e) {
      return Optional.empty();
    }
  }

  @Override
  public void warmUp(Iterable<? extends K> keys, int keysPerSecond, LongConsumer progress) {
    WarmUp.run(this, keys, keysPerSecond, progress);
  }

  @Override
  public boolean rebuildGuard() {
    return configured(parts.guard(), "bloomGuard or allowList").rebuild();
  }

  @Override
  public WriteBehind<K, V> writeBehind() {
    return configured(parts.queue(), "writeBehind");
  }

  @Override
  public ManualAccess<K, V> manual() {
    return manual;
  }

  @Override
  public long count(CacheEvent event) {
    return parts.counters().of(event).sum();
  }

  @Override
  public int undeliveredInvalidations() {
    return parts.invalidations().owed();
  }

  /// Reloads those of the keys that are older than `maxAge`, unless somebody else is at it.
  void refresh(Collection<? extends K> keys, Duration maxAge) {
    if (parts.environment().store().isAvailable()) {
      reads.resolveAll(
          keys.stream().distinct().map(key -> new Probe<K, V>(key)).toList(),
          Caller.refreshingAfter(maxAge.toMillis()));
    }
  }

  Invalidations invalidations() {
    return parts.invalidations();
  }

  String id() {
    return parts.names().id();
  }

  /// Makes a last try at what this process owes, and lets another take over its queue.
  void close() {
    QueuedWrites<K, V> queue = parts.queue();
    if (queue != null) {
      queue.close();
    }
    parts.invalidations().close();
  }

  private Map<K, V> getAll(Collection<? extends K> keys, Caller caller) {
    var answers = new LinkedHashMap<K, Optional<V>>();
    var misses = new ArrayList<Probe<K, V>>();
    for (K key : new LinkedHashSet<K>(keys)) {
      Claim<V> hit = reads.findLocally(key, caller.transaction());
      answers.put(key, hit == null ? Optional.empty() : hit.value());
      if (hit == null) {
        misses.add(new Probe<>(key));
      }
    }
    reads.resolveAll(misses, caller);
    misses.forEach(probe -> answers.put(probe.key, probe.answer));
    var found = new LinkedHashMap<K, V>();
    answers.forEach((key, answer) -> answer.ifPresent(value -> found.put(key, value)));
    return found;
  }

  private <T> T configured(@Nullable T part, String setting) {
    if (part == null) {
      throw new IllegalStateException("Cache %s was built without %s.".formatted(name, setting));
    }
    return part;
  }
}
