package dev.larder.engine.sorted;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.store.NativeBuffer;
import dev.larder.store.packed.Listpack;

/// Reads whichever sorted set it was last moved to, in either layout.
final class View implements AutoCloseable {
  final PackedSortedSet packed;
  final LargeSortedSet large;

  private final NativeBuffer scratch = new NativeBuffer();
  private final long emptyPack;

  View(Keyspace keyspace) {
    emptyPack = scratch.extend(Listpack.EMPTY_BYTES + PackedSortedSet.SCRATCH_BYTES);
    Listpack.create(emptyPack);
    packed = new PackedSortedSet(emptyPack + Listpack.EMPTY_BYTES);
    large = new LargeSortedSet(keyspace.allocator(), keyspace.hasher());
  }

  /// [Entry#ABSENT] reads as an empty set.
  SortedSet moveTo(long entry) {
    if (entry == Entry.ABSENT) {
      return packed.moveTo(emptyPack);
    }
    long value = Entry.valueAddress(entry);
    return Entry.ownsBlocks(entry) ? large.moveTo(value) : packed.moveTo(value);
  }

  @Override
  public void close() {
    scratch.close();
  }
}
