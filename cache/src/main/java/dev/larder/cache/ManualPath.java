package dev.larder.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The two-step face of a cache's read and write paths.
record ManualPath<K, V>(
    ReadPath<K, V> reads,
    WritePath<K, V> writes,
    Supplier<@Nullable CacheTransaction> transactions,
    Executor executor)
    implements ManualAccess<K, V> {
  @Override
  public Claim<V> read(K key) {
    CacheTransaction transaction = transactions.get();
    Claim<V> hit = reads.findLocally(key, transaction);
    return hit != null ? hit : reads.claim(key, Caller.onThisThread(transaction));
  }

  @Override
  public CompletableFuture<Claim<V>> readAsync(K key) {
    Claim<V> hit = reads.findLocally(key, null);
    return hit != null
        ? completedFuture(hit)
        : CompletableFuture.supplyAsync(() -> reads.claim(key, Caller.detached()), executor);
  }

  @Override
  public Claim<V> peek(K key) {
    CacheTransaction transaction = transactions.get();
    Claim<V> hit = reads.findLocally(key, transaction);
    return hit != null ? hit : reads.peek(key, Caller.onThisThread(transaction));
  }

  @Override
  public Claim<V> write(K key) {
    return writes.begin(key, Caller.onThisThread(transactions.get()), OptionalLong.empty());
  }

  @Override
  public Claim<V> wrote(K key, long beganAtNanos) {
    return writes.begin(
        key, Caller.onThisThread(transactions.get()), OptionalLong.of(beganAtNanos));
  }
}
