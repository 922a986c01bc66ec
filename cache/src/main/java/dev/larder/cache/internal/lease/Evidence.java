package dev.larder.cache.internal.lease;

import dev.larder.cache.internal.store.Reply;
import dev.larder.cache.internal.store.Shard;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/// Tells a row that has not changed since a moment from one whose note of a change was evicted.
///
/// It asks each server once, so make it after the leases that it is to judge are taken: a change
/// from then on removes the lease.
public final class Evidence {
  private final Map<Shard, CompletableFuture<Long>> lastEvictions = new HashMap<>();
  private final long sinceNanos;

  public Evidence(long sinceNanos) {
    this.sinceNanos = sinceNanos;
  }

  /// Whether a sighting shows every change to its row since that moment.
  public Reply<Boolean> isWhole(Sighting seen) {
    if (seen.entry.changedAt() != 0) {
      return () -> true; // A later change would have replaced this note.
    }
    var lastEviction = lastEvictions.computeIfAbsent(seen.shard, Shard::lastEviction);
    return () -> seen.shard.await(lastEviction) < Sighting.earliest(seen.shard, sinceNanos);
  }
}
