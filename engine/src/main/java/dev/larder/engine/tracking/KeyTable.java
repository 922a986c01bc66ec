package dev.larder.engine.tracking;

import dev.larder.engine.keyspace.Key;
import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.index.HashIndex;
import dev.larder.store.index.IndexContext;
import dev.larder.store.index.IndexWalker;
import dev.larder.store.index.KeyRecord;
import java.util.random.RandomGenerator;

/// Keys, each with a set of client ids, in native memory.
///
///     0       4          8
///     | count | capacity | key record | ids, ascending, 8 bytes each |
final class KeyTable implements AutoCloseable {
  private static final int COUNT_OFFSET = 0;
  private static final int CAPACITY_OFFSET = COUNT_OFFSET + Integer.BYTES;
  private static final int KEY_OFFSET = CAPACITY_OFFSET + Integer.BYTES;

  private final Allocator allocator;
  private final IndexContext context;
  private final HashIndex index;
  private final long root;
  private final LongList dismantled = new LongList();
  private long cursor = IndexWalker.START;
  private long ids;

  KeyTable(Allocator allocator, Hasher hasher) {
    this.allocator = allocator;
    context = new IndexContext(allocator, hasher, KEY_OFFSET, _ -> HashIndex.NEVER);
    root = allocator.allocateZeros(HashIndex.ROOT_BYTES);
    index = new HashIndex(context).moveTo(root);
  }

  static Bytes key(long row, Bytes view) {
    return KeyRecord.read(row + KEY_OFFSET, view);
  }

  static int count(long row) {
    return Memory.getInt(row + COUNT_OFFSET);
  }

  static long id(long row, int place) {
    return Memory.getLong(idAddress(row, place));
  }

  long size() {
    return index.size();
  }

  /// The sum of all keys' counts.
  long ids() {
    return ids;
  }

  void add(Key key, long id) {
    long slot = index.find(key.hash(), key);
    if (slot == HashIndex.ABSENT) {
      insert(key, id);
      return;
    }
    long row = HashIndex.memberAt(slot);
    int count = count(row);
    int place = firstNotBelow(row, id);
    if (place < count && id(row, place) == id) {
      return;
    }
    if (count == Memory.getInt(row + CAPACITY_OFFSET)) {
      row = grow(row);
      index.replace(slot, key.hash(), row, HashIndex.NEVER);
    }
    Memory.move(
        idAddress(row, place), idAddress(row, place + 1), (long) (count - place) * Long.BYTES);
    Memory.putLong(idAddress(row, place), id);
    Memory.putInt(row + COUNT_OFFSET, count + 1);
    ids++;
  }

  /// A key's row, or [HashIndex#ABSENT].
  long find(Key key) {
    long slot = index.find(key.hash(), key);
    return slot == HashIndex.ABSENT ? HashIndex.ABSENT : HashIndex.memberAt(slot);
  }

  /// A row of a table that is not empty.
  long anyRow(RandomGenerator random) {
    return index.walker().randomMember(random);
  }

  /// Adds every row to a list.
  LongList rows(LongList rows) {
    long next = IndexWalker.START;
    do {
      next = index.walker().collect(next, rows);
    } while (next != IndexWalker.START);
    return rows;
  }

  void remove(long row) {
    long hash = context.hashOf(row);
    index.remove(index.findMember(hash, row), hash);
    free(row);
  }

  /// Frees some rows, and tells whether more are left. Once it has begun, nothing else may use the
  /// table until it has finished.
  boolean emptySome() {
    if (index.hasBuckets()) {
      cursor = index.walker().dismantle(cursor, dismantled.clear());
      for (int i = 0; i < dismantled.size(); i++) {
        free(dismantled.get(i));
      }
    }
    return cursor != IndexWalker.START;
  }

  void empty() {
    while (emptySome()) {}
  }

  @Override
  public void close() {
    empty();
    allocator.free(root, HashIndex.ROOT_BYTES);
  }

  private void insert(Key key, long id) {
    long bytes = KEY_OFFSET + KeyRecord.bytesFor(key.length()) + Long.BYTES;
    long row = allocator.allocate(bytes);
    Memory.putInt(row + COUNT_OFFSET, 1);
    Memory.putInt(row + CAPACITY_OFFSET, 1);
    KeyRecord.write(row + KEY_OFFSET, key);
    Memory.putLong(idAddress(row, 0), id);
    try {
      index.insert(key.hash(), row, HashIndex.NEVER);
    } catch (MemoryRefusedException e) {
      allocator.free(row, bytes);
      throw e;
    }
    ids++;
  }

  private long grow(long row) {
    long bytes = bytes(row);
    long grown = allocator.allocate(bytes + (long) count(row) * Long.BYTES);
    Memory.copy(row, grown, bytes);
    Memory.putInt(grown + CAPACITY_OFFSET, 2 * count(row));
    allocator.free(row, bytes);
    return grown;
  }

  private void free(long row) {
    ids -= count(row);
    allocator.free(row, bytes(row));
  }

  private static int firstNotBelow(long row, long id) {
    long first = idAddress(row, 0);
    int low = 0;
    for (int high = count(row); low < high; ) {
      int middle = (low + high) >>> 1;
      if (Memory.getLong(first + (long) middle * Long.BYTES) < id) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static long bytes(long row) {
    return idAddress(row, Memory.getInt(row + CAPACITY_OFFSET)) - row;
  }

  private static long idAddress(long row, int place) {
    return KeyRecord.end(row + KEY_OFFSET) + (long) place * Long.BYTES;
  }
}
