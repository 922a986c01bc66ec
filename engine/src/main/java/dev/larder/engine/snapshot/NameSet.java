package dev.larder.engine.snapshot;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.NativeBuffer;
import dev.larder.store.table.PackedTable;

/// Names that a reader or writer of snapshots has met. Their memory is not the keyspace's, so it
/// evicts nothing.
final class NameSet implements AutoCloseable {
  private static final Bytes NO_VALUE = new Bytes();

  /// Spreads out names that come in the order of their plain hashes, as a snapshot's keys do.
  private static final long SALT = 0x9E3779B97F4A7C15L;

  private final Allocator allocator = new Allocator();
  private final NativeBuffer root = new NativeBuffer();
  private final PackedTable names;

  NameSet(Hasher hasher) {
    root.extendWithZeros(PackedTable.ROOT_BYTES);
    names = new PackedTable(allocator, hasher, () -> SALT).moveTo(root.address());
  }

  /// Tells whether the name is new.
  boolean add(Bytes name) {
    return names.put(name, NO_VALUE);
  }

  boolean contains(Bytes name) {
    return names.find(name) != PackedTable.ABSENT;
  }

  long bytes() {
    return allocator.usedBytes();
  }

  @Override
  public void close() {
    names.walker().releaseAll();
    root.close();
    allocator.close();
  }
}
