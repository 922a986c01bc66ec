package dev.larder.cache.internal.store;

import com.github.benmanes.caffeine.cache.Ticker;
import java.util.random.RandomGenerator;

/// What all the caches and locks of one client share.
public record Environment(
    Store store, Ticker ticker, RandomGenerator random, Background background) {
  /// The time now by a shard's clock.
  public long millisAt(Shard shard) {
    return shard.clock().millisAt(ticker.read());
  }
}
