package dev.larder.engine.snapshot;

import dev.larder.engine.keyspace.Keyspace;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import dev.larder.store.table.PackedTable;

/// The names of the keys in a snapshot that is only checked, to notice one that comes twice.
final class SeenKeys implements AutoCloseable {
  private static final Bytes NO_VALUE = new Bytes();

  private final NativeBuffer root = new NativeBuffer();
  private final NativeBuffer name = new NativeBuffer();
  private final PackedTable names;

  SeenKeys(Keyspace keyspace) {
    Memory.fill(root.extend(PackedTable.ROOT_BYTES), PackedTable.ROOT_BYTES, 0);
    names = new PackedTable(keyspace.allocator(), keyspace.hasher(), () -> 1);
    names.moveTo(root.address());
  }

  /// Tells whether the key is new.
  boolean add(int database, Bytes key) {
    Memory.putInt(name.clear().extend(Integer.BYTES), database);
    return names.put(name.append(key.address(), key.length()).bytes(), NO_VALUE);
  }

  @Override
  public void close() {
    names.walker().releaseAll();
    root.close();
    name.close();
  }
}
