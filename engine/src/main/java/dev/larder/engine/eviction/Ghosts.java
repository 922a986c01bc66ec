package dev.larder.engine.eviction;

import dev.larder.store.Allocator;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;

/// Remembers the heat of recently evicted keys, about two for each key in the cache.
///
/// A bucket is one word: a queue of four ghosts, the newest in the lowest bits.
///
///     15            2      0
///     | fingerprint | heat |
final class Ghosts implements AutoCloseable {
  static final int UNKNOWN = -1;

  private static final int KEYS_PER_BUCKET = 2;
  private static final int GHOST_BITS = 16;
  private static final int GHOST_MASK = (1 << GHOST_BITS) - 1;
  private static final int HEAT_MASK = ReuseModel.HEATS - 1;
  private static final int BUCKETS_CLEARED_AT_ONCE = 512;

  private final Allocator allocator;
  private long table;
  private long buckets;

  /// A new table is cleared as it is used, since a large one would stall the server. Buckets from
  /// here on are not in use yet.
  private long cleared;

  Ghosts(Allocator allocator) {
    this.allocator = allocator;
  }

  /// Starts afresh if the table is far from the size that suits so many keys.
  void fitTo(long keys) {
    long wanted = Math.min(keys / KEYS_PER_BUCKET, Integer.MAX_VALUE);
    if (wanted <= buckets + buckets / 4 && wanted >= buckets - buckets / 2) {
      return;
    }
    close();
    try {
      if (wanted > 0) {
        table = allocator.allocate(wanted * Long.BYTES);
        buckets = wanted;
      }
    } catch (MemoryRefusedException _) {
      // Eviction has to go on just then, and it can without ghosts.
    }
  }

  void add(long hash, int heat) {
    if (cleared < buckets) {
      long more = Math.min(buckets - cleared, BUCKETS_CLEARED_AT_ONCE);
      Memory.fill(address(cleared), more * Long.BYTES, 0);
      cleared += more;
    }
    long bucket = bucketOf(hash);
    if (bucket < cleared) {
      long queue = Memory.getLong(address(bucket));
      Memory.putLong(address(bucket), queue << GHOST_BITS | fingerprintOf(hash) | heat);
    }
  }

  /// Adds the address that [#remove] would read, if any.
  void addAddress(long hash, LongList addresses) {
    long bucket = bucketOf(hash);
    if (bucket < cleared) {
      addresses.add(address(bucket));
    }
  }

  /// Forgets a key, and returns the heat that it had or [#UNKNOWN].
  int remove(long hash) {
    long bucket = bucketOf(hash);
    long queue = bucket < cleared ? Memory.getLong(address(bucket)) : 0;
    for (int shift = 0; shift < Long.SIZE; shift += GHOST_BITS) {
      int ghost = (int) (queue >>> shift) & GHOST_MASK;
      if ((ghost & ~HEAT_MASK) == fingerprintOf(hash)) {
        long older = -1L << shift;
        Memory.putLong(address(bucket), (queue & ~older) | (queue >>> GHOST_BITS & older));
        return ghost & HEAT_MASK;
      }
    }
    return UNKNOWN;
  }

  @Override
  public void close() {
    if (buckets > 0) {
      allocator.free(table, buckets * Long.BYTES);
    }
    buckets = 0;
    cleared = 0;
  }

  /// In hash order like the index, so that the victims of one sample lie close together.
  private long bucketOf(long hash) {
    return Math.unsignedMultiplyHigh(hash, buckets);
  }

  private long address(long bucket) {
    return table + bucket * Long.BYTES;
  }

  /// Never 0, which is an empty place.
  private static int fingerprintOf(long hash) {
    return Math.max((int) hash & GHOST_MASK & ~HEAT_MASK, ReuseModel.HEATS);
  }
}
