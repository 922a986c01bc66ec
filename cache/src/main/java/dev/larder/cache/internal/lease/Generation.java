package dev.larder.cache.internal.lease;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.larder.cache.internal.store.Shard;
import dev.larder.cache.internal.store.Watch;

/// The life of a cache between two clears, as one tracked read saw it.
public record Generation(long id, long clearedAt, Shard shard, Watch watch) {
  /// The mark that data on a shard must bear to count.
  public long stamp(Shard holder, long format) {
    return Hashing.komihash5_0().hashLongLongLongToLong(id, holder.run(), format);
  }

  boolean isCurrent(long nowNanos) {
    return !watch.hasFired() && shard.isTrusted(nowNanos);
  }
}
