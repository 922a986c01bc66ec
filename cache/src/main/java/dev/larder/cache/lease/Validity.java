package dev.larder.cache.lease;

import dev.larder.cache.store.Shard;
import dev.larder.cache.store.Watch;

/// Says, without a request, whether something that was read from the server is still what it holds.
public record Validity(Shard shard, Watch watch, Generation generation, long untilNanos) {
  public boolean holdsAt(long nowNanos) {
    return nowNanos - untilNanos < 0
        && !watch.hasFired()
        && shard.isTrusted(nowNanos)
        && generation.isCurrent(nowNanos);
  }
}
