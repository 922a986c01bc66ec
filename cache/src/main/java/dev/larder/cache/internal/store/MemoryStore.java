package dev.larder.cache.internal.store;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.github.benmanes.caffeine.cache.RemovalCause;
import com.github.benmanes.caffeine.cache.Ticker;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// The store of local-only mode: a bounded map that behaves as one server that is never down.
public final class MemoryStore implements Store, Shard {
  private static final int OVERHEAD_BYTES = 128;

  private final Watches watches = new Watches();
  private final ServerClock clock;
  private final Map<String, Stored> values;
  private final AtomicLong lastEviction = new AtomicLong();

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Stored(byte[] bytes, long ttlMillis) {
    Duration timeToLive() {
      return Duration.ofMillis(ttlMillis == FOREVER ? Long.MAX_VALUE : ttlMillis);
    }

    /// What has no lifetime is bookkeeping, and Caffeine never evicts what has no weight.
    int weight(String key) {
      return ttlMillis == FOREVER ? 0 : OVERHEAD_BYTES + key.length() + bytes.length;
    }
  }

  public MemoryStore(long maxBytes, Ticker ticker) {
    clock = new ServerClock(System.currentTimeMillis(), ticker.read(), 0);
    values =
        Caffeine.newBuilder()
            .ticker(ticker)
            .executor(Runnable::run)
            .maximumWeight(maxBytes)
            .weigher((String key, Stored value) -> value.weight(key))
            .expireAfter(Expiry.writing((String key, Stored value) -> value.timeToLive()))
            .evictionListener(
                (key, value, cause) -> {
                  if (cause == RemovalCause.SIZE) {
                    lastEviction.accumulateAndGet(clock.millisAt(ticker.read()), Math::max);
                  }
                  watches.fire(requireNonNull(key));
                })
            .build()
            .asMap();
  }

  @Override
  public Shard shardOf(String key) {
    return this;
  }

  @Override
  public boolean isAvailable() {
    return true;
  }

  @Override
  public int failovers() {
    return 0;
  }

  @Override
  public long run() {
    return 0;
  }

  @Override
  public ServerClock clock() {
    return clock;
  }

  @Override
  public long intactSinceNanos() {
    return clock.askedAtNanos();
  }

  @Override
  public CompletableFuture<Long> lastEviction() {
    return completedFuture(lastEviction.get());
  }

  @Override
  public Watches watches() {
    return watches;
  }

  @Override
  public boolean isTrusted(long nowNanos) {
    return true;
  }

  @Override
  public boolean isSettled() {
    return true;
  }

  @Override
  public CompletableFuture<Optional<byte[]>> get(String key) {
    return completedFuture(Optional.ofNullable(values.get(key)).map(Stored::bytes));
  }

  @Override
  public CompletableFuture<Boolean> swap(
      String key, byte @Nullable [] expected, byte[] value, long ttlMillis) {
    var replacement = new Stored(value, ttlMillis);
    Stored current = values.get(key);
    boolean swapped =
        current == null
            ? expected == null && values.putIfAbsent(key, replacement) == null
            : Arrays.equals(current.bytes(), expected) && values.replace(key, current, replacement);
    if (swapped) {
      watches.fire(key);
    }
    return completedFuture(swapped);
  }

  @Override
  public CompletableFuture<?> overwrite(String key, byte[] value, long ttlMillis) {
    values.put(key, new Stored(value, ttlMillis));
    watches.fire(key);
    return completedFuture(true);
  }

  @Override
  public <T> T await(CompletableFuture<T> reply) {
    return reply.join();
  }

  @Override
  public void close() {
    values.clear();
    watches.fireAll();
  }
}
