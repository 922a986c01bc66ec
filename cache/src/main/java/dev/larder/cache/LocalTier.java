package dev.larder.cache;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import dev.larder.cache.internal.lease.Content;
import dev.larder.cache.internal.lease.Sighting;
import dev.larder.cache.internal.lease.Validity;
import dev.larder.cache.internal.objects.Immutability;
import dev.larder.cache.internal.objects.KeyText;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The entries that this process can serve without a request.
///
/// Nothing is ever removed here for correctness: each entry carries the means to tell that it is
/// out of date, so no race between a read and an invalidation can leave a wrong one in use.
final class LocalTier<K, V> {
  private static final int OVERHEAD_BYTES = 400;

  private final com.github.benmanes.caffeine.cache.Cache<Object, Copy<V>> copies;
  private final Values<V> values;
  private final Ticker ticker;
  private final LongAdder hits;
  private final boolean enabled;
  private final boolean alwaysShare;

  /// Stands in for a key that its owner could change while it is in the map.
  private record Spelling(String text) {}

  /// One entry, which is also the hit that it gives.
  static final class Copy<V> implements Claim<V> {
    private final Validity validity;
    private final int bytes;
    private final Supplier<Optional<V>> value;

    private Copy(Validity validity, int bytes, Supplier<Optional<V>> value) {
      this.validity = validity;
      this.bytes = bytes;
      this.value = value;
    }

    @Override
    public boolean isHit() {
      return true;
    }

    @Override
    public Optional<V> value() {
      return value.get();
    }
  }

  LocalTier(
      long maxBytes, boolean alwaysShare, Values<V> values, Ticker ticker, Counters counters) {
    this.alwaysShare = alwaysShare;
    this.values = values;
    this.ticker = ticker;
    enabled = maxBytes > 0;
    hits = counters.of(CacheEvent.LOCAL_HIT);
    copies =
        Caffeine.newBuilder()
            .maximumWeight(maxBytes)
            .weigher((Object key, Copy<V> copy) -> copy.bytes)
            .build();
  }

  @Nullable Copy<V> find(K key) {
    Copy<V> copy = copies.getIfPresent(key);
    if (copy == null && enabled && !Immutability.isDeeplyImmutable(key)) {
      copy = copies.getIfPresent(new Spelling(KeyText.of(key)));
    }
    if (copy == null || !copy.validity.holdsAt(ticker.read())) {
      return null;
    }
    hits.increment();
    return copy;
  }

  /// Keeps the object if nobody can change it, and otherwise the bytes, to decode for each caller.
  void keep(K key, Sighting seen, Optional<V> decoded) {
    if (!enabled) {
      return;
    }
    Content content = seen.content();
    boolean share = alwaysShare || Immutability.isDeeplyImmutable(decoded);
    copies.put(
        Immutability.isDeeplyImmutable(key) ? key : new Spelling(KeyText.of(key)),
        new Copy<>(
            seen.validity(),
            OVERHEAD_BYTES + content.payload().length,
            share ? () -> decoded : () -> values.decode(content)));
  }
}
