package dev.larder.store.filter;

import dev.larder.store.Memory;

/// The fingerprints in a layer of a cuckoo filter: a byte each, and 0 for an empty slot.
///
/// A fingerprint may lie in either of two buckets, and each gives the other. Layers have a power of
/// two of buckets, so a bucket's number in a larger layer also names one in a smaller.
final class Buckets {
  static final int EMPTY = 0;
  static final long NO_SLOT = 0;

  private static final int BUCKET_MASK = Layer.FIELDS;
  private static final int SLOTS = BUCKET_MASK + Long.BYTES;
  static final int DATA = SLOTS + Long.BYTES;

  private static final long SCATTER = 0x5BD1E995L;
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

  private Buckets() {}

  static void layOut(long layer, long buckets, int slots) {
    Memory.putLong(layer + BUCKET_MASK, buckets - 1);
    Memory.putInt(layer + SLOTS, slots);
  }

  static long count(long layer) {
    return Memory.getLong(layer + BUCKET_MASK) + 1;
  }

  static int slots(long layer) {
    return Memory.getInt(layer + SLOTS);
  }

  static long other(long bucket, int fingerprint) {
    return bucket ^ (fingerprint * SCATTER);
  }

  /// The first slot that holds `wanted` in either of a fingerprint's buckets, or [#NO_SLOT].
  static long find(long layer, long bucket, int fingerprint, int wanted) {
    long slot = findIn(layer, bucket, wanted);
    return slot != NO_SLOT ? slot : findIn(layer, other(bucket, fingerprint), wanted);
  }

  static int occurrences(long layer, long bucket, int fingerprint) {
    long first = address(layer, bucket);
    long second = address(layer, other(bucket, fingerprint));
    int found = 0;
    for (int i = 0; i < slots(layer); i++) {
      found += Memory.getUnsignedByte(first + i) == fingerprint ? 1 : 0;
      found += second != first && Memory.getUnsignedByte(second + i) == fingerprint ? 1 : 0;
    }
    return found;
  }

  /// Puts a fingerprint in an empty slot of its buckets, if they have one.
  static boolean tryPlace(long layer, long bucket, int fingerprint) {
    return tryStore(find(layer, bucket, fingerprint, EMPTY), fingerprint);
  }

  /// Makes room for a fingerprint by passing up to `mostMoves` others on to their other buckets. If
  /// the last finds no room, all go back.
  static boolean tryDisplace(long layer, long firstBucket, int fingerprint, int mostMoves) {
    long bucket = firstBucket;
    int homeless = fingerprint;
    for (int move = 0; move < mostMoves; move++) {
      homeless = exchange(address(layer, bucket) + move % slots(layer), homeless);
      bucket = other(bucket, homeless);
      if (tryStore(findIn(layer, bucket, EMPTY), homeless)) {
        return true;
      }
    }
    for (int move = mostMoves - 1; move >= 0; move--) {
      bucket = other(bucket, homeless);
      homeless = exchange(address(layer, bucket) + move % slots(layer), homeless);
    }
    return false;
  }

  private static long address(long layer, long bucket) {
    return layer + DATA + (bucket & Memory.getLong(layer + BUCKET_MASK)) * slots(layer);
  }

  private static long findIn(long layer, long bucket, int wanted) {
    long first = address(layer, bucket);
    long end = first + slots(layer);
    long slot = first;
    while (end - slot >= Long.BYTES && !hasByte(Memory.getLong(slot), wanted)) {
      slot += Long.BYTES;
    }
    for (; slot < end; slot++) {
      if (Memory.getUnsignedByte(slot) == wanted) {
        return slot;
      }
    }
    return NO_SLOT;
  }

  private static boolean hasByte(long word, int wanted) {
    long differences = word ^ wanted * EACH_BYTE;
    return ((differences - EACH_BYTE) & ~differences & EACH_BYTE << 7) != 0;
  }

  private static boolean tryStore(long slot, int fingerprint) {
    if (slot != NO_SLOT) {
      Memory.putByte(slot, fingerprint);
    }
    return slot != NO_SLOT;
  }

  private static int exchange(long slot, int fingerprint) {
    int old = Memory.getUnsignedByte(slot);
    Memory.putByte(slot, fingerprint);
    return old;
  }
}
