package dev.larder.engine.keyspace;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.index.HashIndex;
import dev.larder.store.index.KeyRecord;

/// A key and its value in one block, named by its address.
///
///     0          4      5       6            7
///     | lastUsed | heat | flags | valueBytes | KeyRecord | deadline: 8 | length: 4 | capacity: 4 | value |
///
/// `lastUsed` is a tick of [Recency], and `heat` belongs to the eviction policy. A short value's
/// entry has the deadline only if it needs one, and no length or capacity. A long one has all three,
/// so that giving it a deadline or appending to it seldom copies it.
public final class Entry {
  /// What a lookup gives for a missing key.
  public static final long ABSENT = HashIndex.ABSENT;

  private static final int LAST_USED = 0;
  private static final int HEAT = LAST_USED + Integer.BYTES;
  private static final int FLAGS = HEAT + 1;
  private static final int VALUE_BYTES = FLAGS + 1;
  static final int KEY = VALUE_BYTES + 1;

  private static final int HAS_DEADLINE_FIELD = 1;
  private static final int EPOCH = 1 << 1;
  private static final int EDITED = 1 << 2;

  /// Only strings are [#EDITED], so other types use the bit to say that their value starts with
  /// [#partsDueAt].
  private static final int TIMED_PARTS = EDITED;

  private static final int OWNS_BLOCKS = 1 << 3;
  private static final int TYPE_SHIFT = 4;

  private static final int LONG_VALUE = 0xFF;
  private static final int LENGTH_AFTER_KEY = Long.BYTES;
  private static final int CAPACITY_AFTER_KEY = LENGTH_AFTER_KEY + Integer.BYTES;
  private static final int LONG_FIELDS_BYTES = CAPACITY_AFTER_KEY + Integer.BYTES;

  private Entry() {}

  public static Bytes key(long entry, Bytes view) {
    return KeyRecord.read(entry + KEY, view);
  }

  public static Bytes value(long entry, Bytes view) {
    return view.moveTo(valueAddress(entry), valueBytes(entry));
  }

  public static long valueAddress(long entry) {
    return afterKey(entry)
        + (isLong(entry) ? LONG_FIELDS_BYTES : has(entry, HAS_DEADLINE_FIELD) ? Long.BYTES : 0);
  }

  public static int valueBytes(long entry) {
    return isLong(entry)
        ? Memory.getInt(afterKey(entry) + LENGTH_AFTER_KEY)
        : Memory.getUnsignedByte(entry + VALUE_BYTES);
  }

  public static long deadline(long entry) {
    return has(entry, HAS_DEADLINE_FIELD) ? Memory.getLong(afterKey(entry)) : Deadline.NONE;
  }

  public static int lastUsed(long entry) {
    return Memory.getInt(entry + LAST_USED);
  }

  public static int heat(long entry) {
    return Memory.getUnsignedByte(entry + HEAT);
  }

  public static TypeCode type(long entry) {
    return TypeCode.ofBits(Memory.getUnsignedByte(entry + FLAGS) >>> TYPE_SHIFT);
  }

  public static boolean is(long entry, TypeCode type) {
    return Memory.getUnsignedByte(entry + FLAGS) >>> TYPE_SHIFT == type.bits();
  }

  /// Gives back `entry`, which may be [#ABSENT], unless it holds another type.
  ///
  /// @throws WrongTypeException if it does
  public static long requireType(long entry, TypeCode type) {
    if (entry != ABSENT && !is(entry, type)) {
      throw new WrongTypeException();
    }
    return entry;
  }

  /// Whether the value is the root of further blocks: see [ValueType].
  public static boolean ownsBlocks(long entry) {
    return has(entry, OWNS_BLOCKS);
  }

  /// Whether the value was changed in place since it was last set whole.
  public static boolean isEdited(long entry) {
    return has(entry, EDITED);
  }

  /// Whether the value's parts may have deadlines of their own: see [Values#setPartsDue].
  public static boolean hasTimedParts(long entry) {
    return has(entry, TIMED_PARTS) && !is(entry, TypeCode.STRING);
  }

  /// No part of the value expires before this time, which is [HashIndex#NEVER] if none has a
  /// deadline.
  public static long partsDueAt(long entry) {
    return hasTimedParts(entry) ? Memory.getLong(valueAddress(entry)) : HashIndex.NEVER;
  }

  /// The size that the entry's block was requested with.
  public static long bytes(long entry) {
    return valueAddress(entry) - entry + capacity(entry);
  }

  static long bytesFor(int keyBytes, int capacity, long deadline) {
    int fields =
        capacity >= LONG_VALUE ? LONG_FIELDS_BYTES : deadline != Deadline.NONE ? Long.BYTES : 0;
    return KEY + KeyRecord.bytesFor(keyBytes) + fields + capacity;
  }

  /// Writes all but the usage, the key, which is there already, and the value. Only a long value
  /// may be shorter than its `capacity`.
  static void layOut(long entry, int valueBytes, int capacity, long deadline, boolean epoch) {
    long afterKey = afterKey(entry);
    boolean hasDeadlineField = capacity >= LONG_VALUE || deadline != Deadline.NONE;
    Memory.putByte(
        entry + FLAGS, (hasDeadlineField ? HAS_DEADLINE_FIELD : 0) | (epoch ? EPOCH : 0));
    Memory.putByte(entry + VALUE_BYTES, Math.min(capacity, LONG_VALUE));
    if (hasDeadlineField) {
      Memory.putLong(afterKey, deadline);
    }
    if (capacity >= LONG_VALUE) {
      Memory.putInt(afterKey + LENGTH_AFTER_KEY, valueBytes);
      Memory.putInt(afterKey + CAPACITY_AFTER_KEY, capacity);
    }
  }

  /// The capacity for a value that has grown to `valueBytes`, and may grow again.
  static int capacityToGrow(int valueBytes) {
    return valueBytes < LONG_VALUE
        ? valueBytes
        : (int) Math.min(valueBytes + valueBytes / 4L, Integer.MAX_VALUE);
  }

  /// Changes the value's length, if its block allows that.
  static boolean tryResize(long entry, int valueBytes) {
    if (isLong(entry) && valueBytes <= capacity(entry)) {
      Memory.putInt(afterKey(entry) + LENGTH_AFTER_KEY, valueBytes);
      return true;
    }
    return tryResizeWithinBlock(entry, valueBytes);
  }

  /// Changes the value's length, if its block is the one that the new length calls for.
  static boolean tryResizeWithinBlock(long entry, int valueBytes) {
    long header = valueAddress(entry) - entry;
    if (Allocator.blockBytes(header + valueBytes) != Allocator.blockBytes(bytes(entry))) {
      return false;
    }
    if (isLong(entry)) {
      Memory.putInt(afterKey(entry) + LENGTH_AFTER_KEY, valueBytes);
      Memory.putInt(afterKey(entry) + CAPACITY_AFTER_KEY, valueBytes);
      return true;
    }
    if (valueBytes < LONG_VALUE) {
      Memory.putByte(entry + VALUE_BYTES, valueBytes);
    }
    return valueBytes < LONG_VALUE;
  }

  /// Changes the deadline, if the entry has a field for it.
  static boolean trySetDeadline(long entry, long deadline) {
    if (has(entry, HAS_DEADLINE_FIELD)) {
      Memory.putLong(afterKey(entry), deadline);
      return true;
    }
    return false;
  }

  /// When the key, or a part of its value, is next to be reclaimed.
  static long dueAt(long entry) {
    return Math.min(Deadline.dueAt(deadline(entry)), partsDueAt(entry));
  }

  static void setPartsDueAt(long entry, long dueAt) {
    Memory.putByte(entry + FLAGS, Memory.getByte(entry + FLAGS) | TIMED_PARTS);
    Memory.putLong(valueAddress(entry), dueAt);
  }

  static void setUsage(long entry, int lastUsed, int heat) {
    Memory.putInt(entry + LAST_USED, lastUsed);
    Memory.putByte(entry + HEAT, heat);
  }

  static boolean epoch(long entry) {
    return has(entry, EPOCH);
  }

  static void flipEpoch(long entry) {
    Memory.putByte(entry + FLAGS, Memory.getByte(entry + FLAGS) ^ EPOCH);
  }

  static void setType(long entry, TypeCode type) {
    int others = Memory.getByte(entry + FLAGS) & ((1 << TYPE_SHIFT) - 1);
    Memory.putByte(entry + FLAGS, type.bits() << TYPE_SHIFT | others);
  }

  static void setOwnsBlocks(long entry, boolean ownsBlocks) {
    Memory.putByte(
        entry + FLAGS,
        (Memory.getByte(entry + FLAGS) & ~OWNS_BLOCKS) | (ownsBlocks ? OWNS_BLOCKS : 0));
  }

  static void markEdited(long entry) {
    Memory.putByte(entry + FLAGS, Memory.getByte(entry + FLAGS) | EDITED);
  }

  private static int capacity(long entry) {
    return isLong(entry) ? Memory.getInt(afterKey(entry) + CAPACITY_AFTER_KEY) : valueBytes(entry);
  }

  private static boolean isLong(long entry) {
    return Memory.getUnsignedByte(entry + VALUE_BYTES) == LONG_VALUE;
  }

  private static boolean has(long entry, int flag) {
    return (Memory.getByte(entry + FLAGS) & flag) != 0;
  }

  private static long afterKey(long entry) {
    return KeyRecord.end(entry + KEY);
  }
}
