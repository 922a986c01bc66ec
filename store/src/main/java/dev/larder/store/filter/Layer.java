package dev.larder.store.filter;

import dev.larder.store.Allocator;
import dev.larder.store.Memory;

/// A block of a filter, named by its address.
///
///     0       8           16         24
///     | older | dataBytes | dataOffset | the fields of its kind of filter | data |
public final class Layer {
  static final long NONE = 0;

  private static final int OLDER = 0;
  private static final int DATA_BYTES = OLDER + Long.BYTES;
  private static final int DATA_OFFSET = DATA_BYTES + Long.BYTES;
  static final int FIELDS = DATA_OFFSET + Long.BYTES;

  private Layer() {}

  /// The address of the bits or the fingerprints.
  public static long data(long layer) {
    return layer + Memory.getLong(layer + DATA_OFFSET);
  }

  public static long dataBytes(long layer) {
    return Memory.getLong(layer + DATA_BYTES);
  }

  static long create(Allocator allocator, long older, int dataOffset, long dataBytes) {
    long layer = allocator.allocateZeros(dataOffset + dataBytes);
    Memory.putLong(layer + OLDER, older);
    Memory.putLong(layer + DATA_BYTES, dataBytes);
    Memory.putLong(layer + DATA_OFFSET, dataOffset);
    return layer;
  }

  static long bytes(long layer) {
    return data(layer) - layer + dataBytes(layer);
  }

  static long older(long layer) {
    return Memory.getLong(olderField(layer));
  }

  static long olderField(long layer) {
    return layer + OLDER;
  }
}
