package dev.larder.cache.internal.lease;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.larder.cache.internal.store.ServerClock;
import dev.larder.cache.internal.store.Shard;
import dev.larder.cache.internal.store.Watch;
import org.jspecify.annotations.Nullable;

/// One tracked read of an entry.
public final class Sighting {
  final String key;
  final Shard shard;
  final byte @Nullable [] stored;
  final Entry entry;
  private final Watch watch;
  private final Generation generation;
  private final long now;

  Sighting(
      String key,
      Shard shard,
      Watch watch,
      byte @Nullable [] stored,
      Entry entry,
      Generation generation,
      long now) {
    this.key = key;
    this.shard = shard;
    this.watch = watch;
    this.stored = stored;
    this.entry = entry;
    this.generation = generation;
    this.now = now;
  }

  public Content content() {
    return entry.content();
  }

  /// The time of the read.
  public long now() {
    return now;
  }

  /// The server's time at a reading of the local ticker.
  public long millisAt(long nanos) {
    return shard.clock().millisAt(nanos);
  }

  public boolean isLeased() {
    return now < entry.leaseUntil();
  }

  /// Whether a transaction has loaded the row, and will store it when it commits.
  public boolean isReserved() {
    return now < entry.reservedUntil();
  }

  /// The period for which this read can stand in for later ones: until the entry is due for a
  /// refresh that nobody is making.
  public Validity validity() {
    long until =
        Math.min(Math.max(content().refreshAt(), entry.leaseUntil()), content().expiresAt());
    return new Validity(shard, watch, generation, shard.clock().nanosAt(until));
  }

  /// Whether the row may have changed since a moment, so that what was read from the database as of
  /// that moment must not be stored. The note of a change can be evicted, so ask [Evidence] too.
  public boolean mayHaveChangedSince(long nanos) {
    long since = earliest(shard, nanos);
    return entry.changedAt() >= since
        || generation.clearedAt() >= earliest(generation.shard(), nanos)
        || now - since >= Entries.CHANGE_MEMORY_MILLIS
        || nanos - shard.intactSinceNanos() < 0;
  }

  /// Waits until the entry changes, its lease runs out, or `maxNanos` have passed.
  public void awaitChange(long maxNanos, Ticker ticker) throws InterruptedException {
    long untilLapse = shard.clock().nanosAt(entry.leaseUntil()) - ticker.read();
    watch.await(Math.min(maxNanos, untilLapse));
  }

  static long earliest(Shard shard, long nanos) {
    ServerClock clock = shard.clock();
    return clock.millisAt(nanos) - clock.errorMillis();
  }
}
