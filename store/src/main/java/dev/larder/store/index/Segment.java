package dev.larder.store.index;

import dev.larder.store.Allocator;
import dev.larder.store.LongList;

/// A ring of buckets for the hashes that share their top `depth` bits, named by one word.
///
///     63      56        48        0
///     | depth | buckets | address |
///
/// A member sits in its home bucket or, if that was full, in the next one with room.
final class Segment {
  static final int MOST_BUCKETS = 64;
  static final int MOST_STRIPES = 8;

  private static final int ADDRESS_BITS = 48;
  private static final int PLACE_BITS = 16;
  private static final int STRIPE_BYTES = MOST_BUCKETS / MOST_STRIPES * Bucket.BYTES;

  private Segment() {}

  /// An empty segment that `members` will fill to no more than about 60%.
  static long allocate(Allocator allocator, int depth, int members) {
    int needed = Math.clamp(Math.ceilDiv(members * 100, Bucket.SLOTS * 62), 1, MOST_BUCKETS);
    // Only 1, 2, 3, 4, 6, 8, 12 and so on, so that segments reuse one another's blocks.
    int step = Math.max(1, Integer.highestOneBit(needed) / 2);
    int buckets = Math.ceilDiv(needed, step) * step;
    long address = allocator.allocate((long) buckets * Bucket.BYTES);
    for (int i = 0; i < buckets; i++) {
      Bucket.clear(address + (long) i * Bucket.BYTES);
    }
    return (long) (depth << Byte.SIZE | buckets) << ADDRESS_BITS | address;
  }

  static void free(Allocator allocator, long segment) {
    allocator.free(start(segment), bytes(segment));
  }

  static long relocate(Allocator allocator, long segment) {
    return segment - start(segment) + allocator.relocate(start(segment), bytes(segment));
  }

  static int depth(long segment) {
    return (int) (segment >>> (ADDRESS_BITS + Byte.SIZE));
  }

  static int buckets(long segment) {
    return (int) (segment >>> ADDRESS_BITS) & 0xFF;
  }

  static int bytes(long segment) {
    return buckets(segment) * Bucket.BYTES;
  }

  static long start(long segment) {
    return segment & ((1L << ADDRESS_BITS) - 1);
  }

  static long end(long segment) {
    return start(segment) + bytes(segment);
  }

  /// The number of the run of eight buckets that an address lies in.
  static int stripeOf(long segment, long address) {
    return (int) (address - start(segment)) / STRIPE_BYTES;
  }

  /// Where a stripe starts, or the segment's end if it has no such stripe.
  static long stripeStart(long segment, int stripe) {
    return start(segment) + Math.min(stripe * STRIPE_BYTES, bytes(segment));
  }

  /// Past 80% full, probes grow long.
  static boolean isCrowded(long segment, int members) {
    return members * 5 > buckets(segment) * Bucket.SLOTS * 4;
  }

  /// Emptier than growth ever leaves it.
  static boolean isRoomy(long segment, int members) {
    return members * 5 < (buckets(segment) - 1) * Bucket.SLOTS * 2;
  }

  static boolean isSparse(long segment, int members) {
    return members * 4 < (buckets(segment) - 1) * Bucket.SLOTS;
  }

  static long home(long segment, long hash) {
    long place = hash << depth(segment) >>> (Long.SIZE - PLACE_BITS);
    return start(segment) + ((place * buckets(segment)) >>> PLACE_BITS) * Bucket.BYTES;
  }

  /// The least hash at home in `bucket`, for the segment that covers `hash`. For the address just
  /// past the last bucket it is the next segment's first hash, or 0 after the last segment.
  static long firstHashOf(long segment, long hash, long bucket) {
    int depth = depth(segment);
    long place =
        Math.ceilDiv(((bucket - start(segment)) / Bucket.BYTES) << PLACE_BITS, buckets(segment));
    return (hash & ~(-1L >>> depth)) + (place << (Long.SIZE - PLACE_BITS - depth));
  }

  static long hashAfter(long segment, long hash) {
    return (hash | (-1L >>> depth(segment))) + 1;
  }

  static long next(long segment, long bucket) {
    long next = bucket + Bucket.BYTES;
    return next == end(segment) ? start(segment) : next;
  }

  /// Adds a slot's word to a segment that has room, and returns the bucket that took it.
  static long insert(long segment, long hash, long word) {
    for (long bucket = home(segment, hash); ; bucket = next(segment, bucket)) {
      long vacant = Bucket.vacant(Bucket.header(bucket));
      if (vacant != 0) {
        Bucket.fill(Bucket.firstSlot(bucket, vacant), hash, word);
        return bucket;
      }
      Bucket.countOverflow(bucket, 1);
    }
  }

  static void remove(long segment, long hash, long slot) {
    long holder = Bucket.holding(slot);
    for (long bucket = home(segment, hash); bucket != holder; bucket = next(segment, bucket)) {
      Bucket.countOverflow(bucket, -1);
    }
    Bucket.vacate(slot);
  }

  /// Adds the address of every occupied slot to `slots`.
  static void collectSlots(long segment, LongList slots) {
    for (long bucket = start(segment); bucket < end(segment); bucket += Bucket.BYTES) {
      for (long set = Bucket.occupied(Bucket.header(bucket)); set != 0; set &= set - 1) {
        slots.add(Bucket.firstSlot(bucket, set));
      }
    }
  }
}
