package dev.larder.engine.stream;

import dev.larder.engine.collection.Cell;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.Values;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.store.Allocator;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.tree.RankedTree;

/// A movable view of a stream's entries, and of the counts that outlive them. A root of zeros is a
/// new stream.
///
///     0        8              16           24       40             56       72
///     | length | entriesAdded | blockBytes | lastId | maxDeletedId | blocks | groups |
final class StreamView {
  private static final int LENGTH = 0;
  private static final int ENTRIES_ADDED = LENGTH + Long.BYTES;
  private static final int BLOCK_BYTES = ENTRIES_ADDED + Long.BYTES;
  private static final int LAST_ID = BLOCK_BYTES + Long.BYTES;
  private static final int MAX_DELETED_ID = LAST_ID + StreamId.BYTES;
  private static final int BLOCKS = MAX_DELETED_ID + StreamId.BYTES;
  private static final int GROUPS = BLOCKS + RankedTree.ROOT_BYTES;
  static final int ROOT_BYTES = GROUPS + RankedTree.ROOT_BYTES;

  private static final int MOST_PREALLOCATED_BYTES = 4 << 10;

  final IdTree blocks;
  final NameTree groups;
  final EntryCursor cursor;
  private final Allocator allocator;
  private final EngineSettings settings;
  private long root;

  StreamView(Allocator allocator, EngineSettings settings) {
    this.allocator = allocator;
    this.settings = settings;
    blocks = new IdTree(allocator);
    groups = new NameTree(allocator, GroupView.FIELD_BYTES);
    cursor = new EntryCursor(blocks);
  }

  StreamView moveTo(long newRoot) {
    root = newRoot;
    blocks.moveTo(root + BLOCKS);
    groups.moveTo(root + GROUPS);
    return this;
  }

  /// Views a key's stream for a client that reads it, and tells whether there is one.
  boolean read(Values values, Key key) {
    return open(values.read(key, TypeCode.STREAM));
  }

  boolean findToChange(Values values, Key key) {
    return open(values.findToChange(key, TypeCode.STREAM));
  }

  void create(Values values, Key key) {
    long entry = values.create(key, TypeCode.STREAM, ROOT_BYTES);
    values.setOwnsBlocks(entry, true);
    open(entry);
  }

  long length() {
    return Memory.getLong(root + LENGTH);
  }

  long entriesAdded() {
    return Memory.getLong(root + ENTRIES_ADDED);
  }

  long blockBytes() {
    return Memory.getLong(root + BLOCK_BYTES);
  }

  /// The greatest id so far, whose entry may be gone.
  StreamId lastId() {
    return StreamId.at(root + LAST_ID);
  }

  /// The greatest id that `XDEL` has deleted.
  StreamId maxDeletedId() {
    return StreamId.at(root + MAX_DELETED_ID);
  }

  /// Moves the cursor.
  StreamId firstId() {
    return cursor.first() ? cursor.id() : StreamId.MIN;
  }

  /// Moves the cursor.
  boolean hasEntryAfter(StreamId id) {
    return id.isBefore(lastId()) && cursor.last() && id.isBefore(cursor.id());
  }

  void setHistory(StreamId lastId, long entriesAdded, StreamId maxDeletedId) {
    lastId.store(root + LAST_ID);
    Memory.putLong(root + ENTRIES_ADDED, entriesAdded);
    maxDeletedId.store(root + MAX_DELETED_ID);
  }

  /// Adds an entry whose id is past [#lastId].
  void append(StreamId id, NewEntry entry) {
    long block = blocks.last();
    if (block == IdTree.NONE || isFull(block, entry)) {
      // A block tends to grow as large as the one before it.
      long expected = block == IdTree.NONE ? 0 : Math.min(fit(block), MOST_PREALLOCATED_BYTES);
      int capacity = capacityFor(expected + entry.mostBytesAsFirst());
      block = allocate(capacity);
      entry.startBlock(block, id, capacity);
      adopt(block);
    } else if (Block.bytes(block) + entry.mostBytes() > Block.capacity(block)) {
      block = resize(block, capacityFor(Block.bytes(block) * 3L / 2 + entry.mostBytes()));
    }
    entry.appendTo(block, id);
    id.store(root + LAST_ID);
    add(LENGTH, 1);
    Memory.putLong(root + ENTRIES_ADDED, Progress.incremented(entriesAdded()));
  }

  /// Adds a copy of a block whose ids are past all those here.
  void appendCopy(long source) {
    int capacity = capacityFor(Block.bytes(source));
    long block = allocate(capacity);
    Memory.copy(source, block, Block.bytes(source));
    Block.setCapacity(block, capacity);
    adopt(block);
    add(LENGTH, Block.live(block));
  }

  boolean delete(StreamId id) {
    if (!cursor.find(id)) {
      return false;
    }
    deleteAtCursor();
    if (maxDeletedId().isBefore(id)) {
      id.store(root + MAX_DELETED_ID);
    }
    return true;
  }

  /// Removes entries from the start as `trim` says, and returns how many.
  long trim(Trim trim) {
    long before = length();
    for (long block = blocks.first();
        block != IdTree.NONE && length() > trim.keptLength();
        block = blocks.first()) {
      if (before - length() + Block.live(block) > trim.limit()) {
        break;
      }
      if (length() - Block.live(block) < trim.keptLength()
          || !trim.removes(Block.idOf(block, Block.previous(Block.end(block))))) {
        trimWithinBlock(trim);
        break;
      }
      removeBlock(block);
    }
    return before - length();
  }

  /// Frees a block that `blocks` has just given, with its entries.
  void removeBlock(long block) {
    add(LENGTH, -Block.live(block));
    blocks.remove();
    free(block);
  }

  private void trimWithinBlock(Trim trim) {
    while (!trim.approximate()
        && length() > trim.keptLength()
        && cursor.first()
        && trim.removes(cursor.id())) {
      Block.setFirstLive(cursor.block(), Block.next(cursor.block(), cursor.entry()));
      deleteAtCursor();
    }
  }

  private void deleteAtCursor() {
    if (Block.live(cursor.block()) == 1) {
      removeBlock(cursor.block());
    } else {
      Block.delete(cursor.block(), cursor.entry());
      add(LENGTH, -1);
    }
  }

  private boolean isFull(long block, NewEntry entry) {
    long mostBytes =
        settings.streamNodeMaxBytes == 0 ? Long.MAX_VALUE : settings.streamNodeMaxBytes;
    long mostEntries =
        settings.streamNodeMaxEntries == 0 ? Long.MAX_VALUE : settings.streamNodeMaxEntries;
    return Block.bytes(block) - Block.HEADER_BYTES + Block.REDIS_HEADER_BYTES + entry.textBytes()
            >= mostBytes
        || Block.bytes(block) + entry.mostBytes() > Cell.MOST_PACKED_BYTES
        || (long) Block.live(block) + Block.deleted(block) >= mostEntries;
  }

  /// Gives back the last block's spare room, and returns its size.
  private int fit(long block) {
    int bytes = Block.bytes(block);
    if (capacityFor(bytes) < Block.capacity(block)) {
      resize(block, capacityFor(bytes));
    }
    return bytes;
  }

  private long resize(long block, int capacity) {
    long moved = allocate(capacity);
    Memory.copy(block, moved, Block.bytes(block));
    Block.setCapacity(moved, capacity);
    blocks.replace(moved);
    free(block);
    return moved;
  }

  private void adopt(long block) {
    try {
      blocks.tree().append(block);
    } catch (MemoryRefusedException e) {
      free(block);
      throw e;
    }
  }

  private long allocate(int capacity) {
    long block = allocator.allocate(capacity);
    add(BLOCK_BYTES, capacity);
    return block;
  }

  private void free(long block) {
    add(BLOCK_BYTES, -Block.capacity(block));
    allocator.free(block, Block.capacity(block));
  }

  private static int capacityFor(long bytes) {
    return Math.toIntExact(Allocator.blockBytes(bytes));
  }

  private boolean open(long entry) {
    if (entry != Entry.ABSENT) {
      moveTo(Entry.valueAddress(entry));
    }
    return entry != Entry.ABSENT;
  }

  private void add(int field, long change) {
    Memory.putLong(root + field, Memory.getLong(root + field) + change);
  }
}
