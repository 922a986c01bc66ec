package dev.larder.engine.stream;

import dev.larder.store.Memory;
import dev.larder.store.packed.Element;

/// A run of a stream's entries, named by its address. From `fieldCount` on it is a node of Redis's,
/// element for element.
///
///     0    16         20      24     28        32          36
///     | id | capacity | bytes | live | deleted | firstLive | fieldCount, field..., 0 | entry ... |
///
///     entry:  flags, millis, sequence, [fieldCount], [field], value, ..., elementsBeforeThis
///
/// The block's id and fields are those of its first entry. Each entry has its id as the difference
/// from that one, and leaves its fields out if they are the same. A deleted entry is only flagged.
final class Block {
  static final int DELETED_FLAG = 1;
  static final int SAME_FIELDS_FLAG = 2;

  /// The flags are an element that spells them in its first byte.
  private static final int FLAGS_BYTES = 2;

  private static final int CAPACITY = StreamId.BYTES;
  private static final int BYTES = CAPACITY + Integer.BYTES;
  private static final int LIVE = BYTES + Integer.BYTES;
  private static final int DELETED = LIVE + Integer.BYTES;
  private static final int FIRST_LIVE = DELETED + Integer.BYTES;
  static final int HEADER_BYTES = FIRST_LIVE + Integer.BYTES;

  /// What Redis puts in place of the header, which counts toward `stream-node-max-bytes`.
  static final int REDIS_HEADER_BYTES = 11;

  private Block() {}

  /// Writes the header of a block whose first entry will start at `firstEntry`.
  static void layOut(long block, StreamId id, int capacity, long firstEntry) {
    id.store(block);
    setCapacity(block, capacity);
    Memory.putInt(block + BYTES, (int) (firstEntry - block));
    Memory.putLong(block + LIVE, 0);
    setFirstLive(block, firstEntry);
  }

  static int capacity(long block) {
    return Memory.getInt(block + CAPACITY);
  }

  static void setCapacity(long block, int capacity) {
    Memory.putInt(block + CAPACITY, capacity);
  }

  static int bytes(long block) {
    return Memory.getInt(block + BYTES);
  }

  static long end(long block) {
    return block + bytes(block);
  }

  static int live(long block) {
    return Memory.getInt(block + LIVE);
  }

  static int deleted(long block) {
    return Memory.getInt(block + DELETED);
  }

  /// The element that counts the block's fields, which follow it.
  static long fields(long block) {
    return block + HEADER_BYTES;
  }

  /// No entry before this one is live.
  static long firstLive(long block) {
    return block + Memory.getInt(block + FIRST_LIVE);
  }

  static void setFirstLive(long block, long entry) {
    Memory.putInt(block + FIRST_LIVE, (int) (entry - block));
  }

  /// Counts an entry that has been written from [#end] to `newEnd`.
  static void countAdded(long block, long newEnd) {
    Memory.putInt(block + BYTES, (int) (newEnd - block));
    Memory.putInt(block + LIVE, live(block) + 1);
  }

  /// Counts all the entries that have been written, up to `end`.
  static void setEntries(long block, long end, int live, int deleted) {
    Memory.putInt(block + BYTES, (int) (end - block));
    Memory.putInt(block + LIVE, live);
    Memory.putInt(block + DELETED, deleted);
  }

  static void delete(long block, long entry) {
    Element.write(entry, Element.integer(entry) | DELETED_FLAG);
    Memory.putInt(block + LIVE, live(block) - 1);
    Memory.putInt(block + DELETED, deleted(block) + 1);
  }

  static boolean isDeleted(long entry) {
    return (Memory.getByte(entry) & DELETED_FLAG) != 0;
  }

  static boolean hasSameFields(long entry) {
    return (Memory.getByte(entry) & SAME_FIELDS_FLAG) != 0;
  }

  static StreamId idOf(long block, long entry) {
    long millis = entry + FLAGS_BYTES;
    return new StreamId(
        Memory.getLong(block) + Element.integer(millis),
        Memory.getLong(block + Long.BYTES) + Element.integer(Element.next(millis)));
  }

  /// The first element after an entry's id.
  static long content(long entry) {
    return Element.next(Element.next(entry + FLAGS_BYTES));
  }

  static long next(long block, long entry) {
    long content = content(entry);
    int elements =
        hasSameFields(entry)
            ? (int) Element.integer(fields(block))
            : 1 + 2 * (int) Element.integer(content);
    return Element.next(Element.skip(content, elements));
  }

  /// The first live entry from `id` on, or [#end].
  static long ceiling(long block, StreamId id) {
    long millis = id.millis();
    long baseMillis = Memory.getLong(block);
    long end = end(block);
    long entry = firstLive(block);
    for (; entry < end; entry = next(block, entry)) {
      long entryMillis = baseMillis + Element.integer(entry + FLAGS_BYTES);
      if (Long.compareUnsigned(entryMillis, millis) >= 0
          && !isDeleted(entry)
          && !idOf(block, entry).isBefore(id)) {
        break;
      }
    }
    return entry;
  }

  /// The entry that ends at `address`.
  static long previous(long address) {
    long at = Element.previous(address);
    for (long left = Element.integer(at); left > 0; left--) {
      at = Element.previous(at);
    }
    return at;
  }
}
