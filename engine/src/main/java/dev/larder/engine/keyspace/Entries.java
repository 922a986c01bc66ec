package dev.larder.engine.keyspace;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.index.KeyRecord;

/// Makes, copies, moves and frees entries.
final class Entries {
  private final Allocator allocator;
  private final Snapshots snapshots;

  Entries(Allocator allocator, Snapshots snapshots) {
    this.allocator = allocator;
    this.snapshots = snapshots;
  }

  /// An entry whose value and usage are still to be written.
  long create(Bytes key, int valueBytes, int capacity, long deadline) {
    long entry = allocator.allocate(Entry.bytesFor(key.length(), capacity, deadline));
    KeyRecord.write(entry + Entry.KEY, key);
    Entry.layOut(entry, valueBytes, capacity, deadline, snapshots.epoch());
    return entry;
  }

  /// Empties an entry for a new value, if that needs a block of the same size.
  boolean tryReuse(long entry, Bytes key, int valueBytes, long deadline) {
    if (Allocator.blockBytes(Entry.bytesFor(key.length(), valueBytes, deadline))
        != Allocator.blockBytes(Entry.bytes(entry))) {
      return false;
    }
    Entry.layOut(entry, valueBytes, valueBytes, deadline, snapshots.epoch());
    return true;
  }

  /// An entry with the usage of `source`, and as much of its value as fits.
  long copy(long source, Bytes key, int valueBytes, int capacity, long deadline) {
    long entry = create(key, valueBytes, capacity, deadline);
    Memory.copy(
        Entry.valueAddress(source),
        Entry.valueAddress(entry),
        Math.min(valueBytes, Entry.valueBytes(source)));
    Entry.setUsage(entry, Entry.lastUsed(source), Entry.heat(source));
    if (Entry.isEdited(source)) {
      Entry.markEdited(entry);
    }
    return entry;
  }

  long relocate(long entry) {
    return allocator.relocate(entry, Entry.bytes(entry));
  }

  void free(long entry) {
    allocator.free(entry, Entry.bytes(entry));
  }
}
