package dev.larder.cache.internal.lease;

import dev.larder.cache.internal.store.Shard;
import dev.larder.cache.internal.store.Watch;

/// Says, without a request, whether something that was read from the server is still what it holds.
public record Validity(Shard shard, Watch watch, Generation generation, long untilNanos) {
  public boolean holdsAt(long nowNanos) {
    return nowNanos - untilNanos < 0
        && !watch.hasFired()
        && shard.isTrusted(nowNanos)
        && generation.isCurrent(nowNanos);
  }
}
