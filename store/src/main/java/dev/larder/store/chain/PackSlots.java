package dev.larder.store.chain;

import dev.larder.store.Allocator;
import dev.larder.store.Memory;

/// A movable view of the array that lists a [PackChain]'s blocks. It has room to spare at both
/// ends.
///
///     0       8          12      16                0       8          12       14
///     | array | capacity | first | length |  ->    | block | capacity | offset | count |  ...
///
/// A block's listpack starts `offset` bytes in. Its `count` is repeated here, so that finding an
/// element by its index touches one block.
final class PackSlots {
  private static final int ARRAY = 0;
  private static final int CAPACITY = ARRAY + Long.BYTES;
  private static final int FIRST = CAPACITY + Integer.BYTES;
  private static final int LENGTH = FIRST + Integer.BYTES;
  static final int ROOT_BYTES = LENGTH + Integer.BYTES;

  private static final int BLOCK = 0;
  private static final int BLOCK_CAPACITY = BLOCK + Long.BYTES;
  private static final int OFFSET = BLOCK_CAPACITY + Integer.BYTES;
  private static final int COUNT = OFFSET + Short.BYTES;
  static final long SLOT_BYTES = COUNT + Short.BYTES;

  private final Allocator allocator;
  private long root;

  PackSlots(Allocator allocator) {
    this.allocator = allocator;
  }

  void moveTo(long newRoot) {
    root = newRoot;
  }

  int length() {
    return Memory.getInt(root + LENGTH);
  }

  long arrayBytes() {
    return Memory.getInt(root + CAPACITY) * SLOT_BYTES;
  }

  long block(int index) {
    return Memory.getLong(slot(index) + BLOCK);
  }

  int capacity(int index) {
    return Memory.getInt(slot(index) + BLOCK_CAPACITY);
  }

  int offset(int index) {
    return Memory.getUnsignedShort(slot(index) + OFFSET);
  }

  int count(int index) {
    return countAt(slot(index));
  }

  static int countAt(long slot) {
    return Memory.getUnsignedShort(slot + COUNT);
  }

  long pack(int index) {
    long slot = slot(index);
    return Memory.getLong(slot + BLOCK) + Memory.getUnsignedShort(slot + OFFSET);
  }

  void setBlock(int index, long block, int capacity) {
    Memory.putLong(slot(index) + BLOCK, block);
    Memory.putInt(slot(index) + BLOCK_CAPACITY, capacity);
  }

  void setOffset(int index, long offset) {
    Memory.putShort(slot(index) + OFFSET, (int) offset);
  }

  void setCount(int index, int count) {
    Memory.putShort(slot(index) + COUNT, count);
  }

  /// Makes sure that the next [#insert] at `index` needs no memory.
  void reserve(int index) {
    if (shiftsFront(index, 0)
        ? first() == 0
        : first() + length() == Memory.getInt(root + CAPACITY)) {
      reallocate();
    }
  }

  /// Opens a slot, whose content is undefined.
  void insert(int index) {
    if (shiftsFront(index, 0)) {
      Memory.move(slot(0), slot(-1), index * SLOT_BYTES);
      Memory.putInt(root + FIRST, first() - 1);
    } else {
      Memory.move(slot(index), slot(index + 1), (length() - index) * SLOT_BYTES);
    }
    Memory.putInt(root + LENGTH, length() + 1);
  }

  void remove(int index, int count) {
    if (shiftsFront(index, count)) {
      Memory.move(slot(0), slot(count), index * SLOT_BYTES);
      Memory.putInt(root + FIRST, first() + count);
    } else {
      Memory.move(slot(index + count), slot(index), (length() - index - count) * SLOT_BYTES);
    }
    Memory.putInt(root + LENGTH, length() - count);
  }

  void copy(int from, int to) {
    Memory.move(slot(from), slot(to), SLOT_BYTES);
  }

  /// Moves the array to a smaller or denser place, if there is one.
  void relocate() {
    if (Memory.getInt(root + CAPACITY) > 2 * capacityFor(length())) {
      reallocate();
    } else {
      Memory.putLong(root + ARRAY, allocator.relocate(Memory.getLong(root + ARRAY), arrayBytes()));
    }
  }

  void freeArray() {
    if (arrayBytes() > 0) {
      allocator.free(Memory.getLong(root + ARRAY), arrayBytes());
    }
  }

  private void reallocate() {
    int capacity = capacityFor(length());
    int first = (capacity - length()) / 2;
    long array = allocator.allocate(capacity * SLOT_BYTES);
    Memory.move(slot(0), array + first * SLOT_BYTES, length() * SLOT_BYTES);
    freeArray();
    Memory.putLong(root + ARRAY, array);
    Memory.putInt(root + CAPACITY, capacity);
    Memory.putInt(root + FIRST, first);
  }

  private static int capacityFor(int length) {
    return length + length / 2 + 4;
  }

  private boolean shiftsFront(int index, int removed) {
    return index < length() - index - removed;
  }

  private int first() {
    return Memory.getInt(root + FIRST);
  }

  long slot(int index) {
    return Memory.getLong(root + ARRAY) + (first() + index) * SLOT_BYTES;
  }
}
