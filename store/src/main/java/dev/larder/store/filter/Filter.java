package dev.larder.store.filter;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;

/// A movable view of a filter's root, which leads to its newest [Layer]. A root of zeros has none.
///
///     0        8            16           24      32
///     | newest | layerCount | ownedBytes | items | the fields of its kind of filter |
public abstract sealed class Filter permits BloomFilter, CuckooFilter {
  /// What [#add] returns. The item was added; seemed to be there already; found no room.
  public static final int ADDED = 1;

  public static final int PRESENT = 0;
  public static final int FULL = -1;

  /// Room for the greatest capacity that a command takes, at an error rate of 1 in 10,000.
  public static final long MOST_BYTES = 4L << 30;

  /// As many as RedisBloom's formats can count.
  static final int MOST_LAYERS = 0xFFFF;

  private static final int NEWEST = 0;
  private static final int LAYER_COUNT = NEWEST + Long.BYTES;
  private static final int OWNED_BYTES = LAYER_COUNT + Long.BYTES;
  private static final int ITEMS = OWNED_BYTES + Long.BYTES;
  static final int FIELDS = ITEMS + Long.BYTES;

  private final Allocator allocator;
  private long mostBytes = MOST_BYTES;
  long root;

  Filter(Allocator allocator) {
    this.allocator = allocator;
  }

  public abstract int rootBytes();

  /// False only if the item was never added, or has been removed.
  public abstract boolean contains(Bytes item);

  /// Adds an item unless it seems to be there, and returns [#ADDED], [#PRESENT] or [#FULL].
  public abstract int add(Bytes item);

  /// All but the layers' data, as `SCANDUMP` starts with it.
  public abstract byte[] header();

  /// Gives a root of zeros the empty layers that a [#header] describes.
  public abstract void startFromHeader(byte[] header);

  public final void moveTo(long newRoot) {
    moveTo(newRoot, MOST_BYTES);
  }

  /// Views a filter that may not grow beyond `newMostBytes`.
  public final void moveTo(long newRoot, long newMostBytes) {
    root = newRoot;
    mostBytes = Math.min(newMostBytes, MOST_BYTES);
  }

  public final long items() {
    return Memory.getLong(root + ITEMS);
  }

  public final int layerCount() {
    return Memory.getInt(root + LAYER_COUNT);
  }

  /// The oldest first.
  public final long[] layers() {
    long[] layers = new long[layerCount()];
    int index = layers.length;
    for (long layer = newest(); layer != Layer.NONE; layer = Layer.older(layer)) {
      layers[--index] = layer;
    }
    return layers;
  }

  /// Views up to `mostSliceBytes` of one layer, from an offset into all the layers' data on. The
  /// view is empty if there is no such offset.
  public final Bytes slice(long offset, int mostSliceBytes) {
    long left = offset;
    for (long layer : layers()) {
      if (left >= 0 && left < Layer.dataBytes(layer)) {
        int bytes = (int) Math.min(Layer.dataBytes(layer) - left, mostSliceBytes);
        return new Bytes().moveTo(Layer.data(layer) + left, bytes);
      }
      left -= left < 0 ? 0 : Layer.dataBytes(layer);
    }
    return new Bytes();
  }

  public final long ownedBytes() {
    return Memory.getLong(root + OWNED_BYTES);
  }

  /// Swaps the layers that this root shares with another for copies. If memory is refused, it is
  /// left with none.
  public final void unshare() {
    long[] originals = layers();
    link(Layer.NONE, 0, 0);
    try {
      for (long original : originals) {
        long copy = allocator.allocate(Layer.bytes(original));
        Memory.copy(original, copy, Layer.bytes(original));
        Memory.putLong(Layer.olderField(copy), newest());
        adopt(copy);
      }
    } catch (MemoryRefusedException e) {
      release();
      throw e;
    }
  }

  public final void relocate() {
    for (long field = root + NEWEST; Memory.getLong(field) != Layer.NONE; ) {
      long layer = Memory.getLong(field);
      long moved = allocator.relocate(layer, Layer.bytes(layer));
      Memory.putLong(field, moved);
      field = Layer.olderField(moved);
    }
  }

  public final void release() {
    while (newest() != Layer.NONE) {
      dropNewest();
    }
  }

  final long newest() {
    return Memory.getLong(root + NEWEST);
  }

  final void setItems(long items) {
    Memory.putLong(root + ITEMS, items);
  }

  /// Adds a layer of zeros, and returns it.
  final long push(int dataOffset, long dataBytes) {
    if (layerCount() == MOST_LAYERS || dataBytes > mostBytes - ownedBytes()) {
      throw FilterException.tooLarge();
    }
    adopt(Layer.create(allocator, newest(), dataOffset, dataBytes));
    return newest();
  }

  final void dropNewest() {
    long layer = newest();
    link(
        Layer.older(layer),
        layerCount() - 1,
        ownedBytes() - Allocator.blockBytes(Layer.bytes(layer)));
    allocator.free(layer, Layer.bytes(layer));
  }

  private void adopt(long layer) {
    link(layer, layerCount() + 1, ownedBytes() + Allocator.blockBytes(Layer.bytes(layer)));
  }

  private void link(long newest, int layerCount, long ownedBytes) {
    Memory.putLong(root + OWNED_BYTES, ownedBytes);
    Memory.putLong(root + NEWEST, newest);
    Memory.putInt(root + LAYER_COUNT, layerCount);
  }
}
