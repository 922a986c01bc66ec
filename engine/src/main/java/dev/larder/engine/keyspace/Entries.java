package dev.larder.engine.keyspace;

import static java.util.Objects.requireNonNull;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.index.KeyRecord;
import java.util.EnumMap;
import java.util.Map;

/// Makes, copies, moves and frees entries, with the blocks that their values own.
final class Entries {
  private final Allocator allocator;
  private final Snapshots snapshots;
  private final Map<TypeCode, ValueType> types = new EnumMap<>(TypeCode.class);

  /// Pairs of an entry that is no longer linked and the cursor from which its blocks remain to be
  /// freed.
  private final LongList dying = new LongList();

  Entries(Allocator allocator, Snapshots snapshots) {
    this.allocator = allocator;
    this.snapshots = snapshots;
    register(new StringType());
  }

  void register(ValueType type) {
    types.put(type.code(), type);
  }

  void closeTypes() {
    types.values().forEach(ValueType::close);
  }

  ValueType typeOf(long entry) {
    return requireNonNull(types.get(Entry.type(entry)));
  }

  /// A string's entry whose value and usage are still to be written.
  long create(Bytes key, int valueBytes, int capacity, long deadline) {
    long entry = allocator.allocate(Entry.bytesFor(key.length(), capacity, deadline));
    KeyRecord.write(entry + Entry.KEY, key);
    Entry.layOut(entry, valueBytes, capacity, deadline, snapshots.epoch());
    return entry;
  }

  /// Empties an entry for a new value, if that needs a block of the same size.
  boolean tryReuse(long entry, Bytes key, int valueBytes, long deadline) {
    if (Entry.ownsBlocks(entry)
        || Entry.hasTimedParts(entry)
        || Allocator.blockBytes(Entry.bytesFor(key.length(), valueBytes, deadline))
            != Allocator.blockBytes(Entry.bytes(entry))) {
      return false;
    }
    Entry.layOut(entry, valueBytes, valueBytes, deadline, snapshots.epoch());
    return true;
  }

  /// An entry with the type and usage of `source`, and as much of its value as fits. It owns no
  /// blocks yet.
  long copy(long source, Bytes key, int valueBytes, int capacity, long deadline) {
    long entry = create(key, valueBytes, capacity, deadline);
    Memory.copy(
        Entry.valueAddress(source),
        Entry.valueAddress(entry),
        Math.min(valueBytes, Entry.valueBytes(source)));
    Entry.setUsage(entry, Entry.lastUsed(source), Entry.heat(source));
    Entry.setType(entry, Entry.type(source));
    if (Entry.isEdited(source)) {
      Entry.markEdited(entry);
    }
    return entry;
  }

  long copy(long source, Bytes key) {
    return copy(
        source, key, Entry.valueBytes(source), Entry.valueBytes(source), Entry.deadline(source));
  }

  /// As [#copy], with copies of the value's blocks too.
  long duplicate(long source, Bytes key) {
    long entry = copy(source, key);
    if (Entry.ownsBlocks(source)) {
      try {
        typeOf(source).duplicate(Entry.valueAddress(source), Entry.valueAddress(entry));
      } catch (MemoryRefusedException e) {
        free(entry);
        throw e;
      }
      Entry.setOwnsBlocks(entry, true);
    }
    return entry;
  }

  /// Passes a value's blocks to a [#copy] of its entry.
  static void handOverBlocks(long source, long copy) {
    Entry.setOwnsBlocks(copy, Entry.ownsBlocks(source));
    Entry.setOwnsBlocks(source, false);
  }

  long relocate(long entry) {
    return snapshots.holds(entry) ? entry : allocator.relocate(entry, Entry.bytes(entry));
  }

  /// Frees an entry, or begins to if its value is large.
  void free(long entry) {
    free(entry, ValueType.START);
  }

  int dyingValues() {
    return dying.size() / 2;
  }

  /// Frees more of a large value. Call it only if there are [#dyingValues].
  void freeMore() {
    long cursor = dying.get(dying.size() - 1);
    long entry = dying.get(dying.size() - 2);
    dying.truncate(dying.size() - 2);
    free(entry, cursor);
  }

  private void free(long entry, long cursor) {
    long next =
        Entry.ownsBlocks(entry)
            ? typeOf(entry).release(Entry.valueAddress(entry), cursor)
            : ValueType.START;
    if (next == ValueType.START) {
      allocator.free(entry, Entry.bytes(entry));
    } else {
      dying.add(entry);
      dying.add(next);
    }
  }
}
