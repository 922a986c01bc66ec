package dev.larder.store.index;

import dev.larder.store.Memory;

/// One cache line of seven slots.
///
///     0           7          8        64
///     | tags x 7  | overflow | slots x 7 |
///
/// A tag is seven bits of a member's hash under a set top bit, or 0 for an empty slot. `overflow`
/// counts the members that passed this bucket because it was full; at 255 it stays.
final class Bucket {
  static final int BYTES = 64;
  static final int SLOTS = 7;

  private static final int OVERFLOW = SLOTS;
  private static final int STUCK = 0xFF;
  private static final long LOW_BITS = 0x0001_0101_0101_0101L;
  private static final long HIGH_BITS = LOW_BITS << 7;

  private Bucket() {}

  static void clear(long bucket) {
    Memory.putLong(bucket, 0);
    for (int i = 0; i < SLOTS; i++) {
      Memory.putLong(slotAt(bucket, i), Slot.EMPTY);
    }
  }

  static long holding(long slot) {
    return slot & -BYTES;
  }

  static long slotAt(long bucket, int index) {
    return bucket + Long.BYTES + (long) index * Long.BYTES;
  }

  static long header(long bucket) {
    return Memory.getLong(bucket);
  }

  /// The slots whose tag suits `hash`, as a set for [#firstSlot]. `set &= set - 1` drops the first.
  static long candidates(long header, long hash) {
    long difference = (header ^ (hash & 0x7F) * LOW_BITS) | HIGH_BITS;
    return ~(difference - LOW_BITS) & header & HIGH_BITS;
  }

  static long occupied(long header) {
    return header & HIGH_BITS;
  }

  static long vacant(long header) {
    return ~header & HIGH_BITS;
  }

  /// Whether any member has a hint. One test serves all slots, since no hint is a run of ones.
  static boolean hasHints(long bucket) {
    long common = Slot.EMPTY;
    for (int i = 0; i < SLOTS; i++) {
      common &= Memory.getLong(slotAt(bucket, i));
    }
    return Slot.hint(common) != Slot.NO_HINT;
  }

  static long firstSlot(long bucket, long set) {
    return slotAt(bucket, Long.numberOfTrailingZeros(set) >>> 3);
  }

  static boolean hasOverflowed(long header) {
    return header >>> (OVERFLOW * Byte.SIZE) != 0;
  }

  static void countOverflow(long bucket, int change) {
    int count = Memory.getUnsignedByte(bucket + OVERFLOW);
    if (count != STUCK) {
      Memory.putByte(bucket + OVERFLOW, count + change);
    }
  }

  static void fill(long slot, long hash, long word) {
    Memory.putByte(tagOf(slot), (int) hash | 0x80);
    Memory.putLong(slot, word);
  }

  static void vacate(long slot) {
    Memory.putByte(tagOf(slot), 0);
    Memory.putLong(slot, Slot.EMPTY);
  }

  private static long tagOf(long slot) {
    return holding(slot) + ((slot & (BYTES - 1)) >>> 3) - 1;
  }
}
