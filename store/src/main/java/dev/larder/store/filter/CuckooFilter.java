package dev.larder.store.filter;

import static dev.larder.store.filter.FilterException.require;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.Murmur;
import java.nio.ByteBuffer;

/// A cuckoo filter, after Fan and others, which gains a layer of [Buckets] when an item finds no
/// room. It can hold an item more than once, and remove one.
public final class CuckooFilter extends Filter {
  /// All about a filter but its layers, which follow from it.
  ///
  /// @param buckets of the first layer
  /// @param removals since the last compaction
  /// @param mostMoves how many fingerprints an addition may displace
  /// @param expansion each layer's size, as a multiple of the last one's; 0 if it never grows
  public record Shape(
      long items, long buckets, long removals, int bucketSlots, int mostMoves, int expansion) {
    /// Checks the shape.
    ///
    /// @throws FilterException if no filter could have that shape
    public Shape {
      require(items >= 0 && removals >= 0, "number of items");
      require(buckets > 0 && Long.bitCount(buckets) == 1, "number of buckets");
      require(bucketSlots > 0 && bucketSlots <= 0xFF, "bucket size");
      require(mostMoves > 0 && mostMoves <= 0xFFFF, "number of iterations");
      require(expansion >>> Short.SIZE == 0 && Integer.bitCount(expansion) <= 1, "expansion");
    }
  }

  private static final int BUCKETS = Filter.FIELDS;
  private static final int REMOVALS = BUCKETS + Long.BYTES;
  private static final int BUCKET_SLOTS = REMOVALS + Long.BYTES;
  private static final int MOST_MOVES = BUCKET_SLOTS + Short.BYTES;
  private static final int EXPANSION = MOST_MOVES + Short.BYTES;
  private static final int ROOT_BYTES = EXPANSION + Short.BYTES;

  private static final int HEADER_BYTES = 4 * Long.BYTES + 3 * Short.BYTES;
  private static final int FINGERPRINTS = 255;

  /// It compacts itself once there has been a removal for every so many items.
  private static final int ITEMS_PER_REMOVAL = 10;

  public CuckooFilter(Allocator allocator) {
    super(allocator);
  }

  @Override
  public int rootBytes() {
    return ROOT_BYTES;
  }

  /// Makes a root of zeros an empty filter. Its buckets and `expansion` round up to powers of two.
  public void create(long capacity, int bucketSlots, int mostMoves, int expansion) {
    long buckets = roundUp(Math.max(1, capacity / bucketSlots));
    start(new Shape(0, buckets, 0, bucketSlots, mostMoves, (int) roundUp(expansion)));
    addLayer();
  }

  /// Gives a root of zeros its shape. It needs [a layer][#addLayer] before it is used.
  public void start(Shape shape) {
    setItems(shape.items());
    Memory.putLong(root + BUCKETS, shape.buckets());
    Memory.putLong(root + REMOVALS, shape.removals());
    Memory.putShort(root + BUCKET_SLOTS, shape.bucketSlots());
    Memory.putShort(root + MOST_MOVES, shape.mostMoves());
    Memory.putShort(root + EXPANSION, shape.expansion());
  }

  /// Adds the next [Layer], whose data is zeros, and returns it.
  public long addLayer() {
    Shape shape = shape();
    long buckets =
        newest() == Layer.NONE ? shape.buckets() : Buckets.count(newest()) * shape.expansion();
    require(buckets > 0, "number of layers");
    if (buckets > MOST_BYTES) {
      throw FilterException.tooLarge();
    }
    long layer = push(Buckets.DATA, buckets * shape.bucketSlots());
    Buckets.layOut(layer, buckets, shape.bucketSlots());
    return layer;
  }

  public Shape shape() {
    return new Shape(
        items(),
        Memory.getLong(root + BUCKETS),
        Memory.getLong(root + REMOVALS),
        Memory.getUnsignedShort(root + BUCKET_SLOTS),
        Memory.getUnsignedShort(root + MOST_MOVES),
        Memory.getUnsignedShort(root + EXPANSION));
  }

  @Override
  public boolean contains(Bytes item) {
    return find(hash(item)) != Buckets.NO_SLOT;
  }

  /// No less than how often the item is held.
  public long count(Bytes item) {
    long hash = hash(item);
    long count = 0;
    for (long layer = newest(); layer != Layer.NONE; layer = Layer.older(layer)) {
      count += Buckets.occurrences(layer, hash, fingerprint(hash));
    }
    return count;
  }

  @Override
  public int add(Bytes item) {
    long hash = hash(item);
    return find(hash) != Buckets.NO_SLOT ? PRESENT : insert(hash);
  }

  /// Adds an item even if it is there, and returns [#ADDED] or [#FULL].
  public int addAgain(Bytes item) {
    return insert(hash(item));
  }

  /// Removes an item once, or one that cannot be told from it, and tells whether it found any.
  public boolean remove(Bytes item) {
    long slot = find(hash(item));
    if (slot == Buckets.NO_SLOT) {
      return false;
    }
    Memory.putByte(slot, Buckets.EMPTY);
    // Loaded layers may hold more than their header said.
    setItems(Math.max(0, items() - 1));
    long removals = incremented(Memory.getLong(root + REMOVALS));
    Memory.putLong(root + REMOVALS, removals);
    if (layerCount() > 1 && removals > items() / ITEMS_PER_REMOVAL) {
      compact(false);
    }
    return true;
  }

  /// Moves fingerprints to older layers, and drops the newest ones if that empties them.
  ///
  /// @param thorough whether to go on past a layer that could not be emptied
  public void compact(boolean thorough) {
    long[] layers = layers();
    for (int index = layers.length - 1; index > 0; index--) {
      boolean emptied = drain(layers, index);
      if (emptied && layers[index] == newest()) {
        dropNewest();
      } else if (!thorough) {
        break;
      }
    }
    Memory.putLong(root + REMOVALS, 0);
  }

  @Override
  public byte[] header() {
    Shape shape = shape();
    return ByteBuffer.allocate(HEADER_BYTES)
        .order(LITTLE_ENDIAN)
        .putLong(shape.items())
        .putLong(shape.buckets())
        .putLong(shape.removals())
        .putLong(layerCount())
        .putChar((char) shape.bucketSlots())
        .putChar((char) shape.mostMoves())
        .putChar((char) shape.expansion())
        .array();
  }

  @Override
  public void startFromHeader(byte[] bytes) {
    require(bytes.length == HEADER_BYTES, "header");
    ByteBuffer header = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    long items = header.getLong();
    long buckets = header.getLong();
    long removals = header.getLong();
    long layers = header.getLong();
    require(layers > 0 && layers <= MOST_LAYERS, "number of layers");
    start(
        new Shape(items, buckets, removals, header.getChar(), header.getChar(), header.getChar()));
    while (layerCount() < layers) {
      addLayer();
    }
  }

  /// Looks in the newest layer first. Whatever matches there would match in every smaller one, so a
  /// removal never takes the only fingerprint that answers for another item.
  private long find(long hash) {
    int fingerprint = fingerprint(hash);
    for (long layer = newest(); layer != Layer.NONE; layer = Layer.older(layer)) {
      long slot = Buckets.find(layer, hash, fingerprint, fingerprint);
      if (slot != Buckets.NO_SLOT) {
        return slot;
      }
    }
    return Buckets.NO_SLOT;
  }

  private int insert(long hash) {
    int fingerprint = fingerprint(hash);
    long layer = newest();
    while (layer != Layer.NONE && !Buckets.tryPlace(layer, hash, fingerprint)) {
      layer = Layer.older(layer);
    }
    int mostMoves = Memory.getUnsignedShort(root + MOST_MOVES);
    if (layer == Layer.NONE && !Buckets.tryDisplace(newest(), hash, fingerprint, mostMoves)) {
      if (Memory.getUnsignedShort(root + EXPANSION) == 0) {
        return FULL;
      }
      Buckets.tryPlace(addLayer(), hash, fingerprint);
    }
    setItems(incremented(items()));
    return ADDED;
  }

  /// Moves what it can from a layer to those before it, and tells whether that was all.
  private static boolean drain(long[] layers, int index) {
    long data = Layer.data(layers[index]);
    int slots = Buckets.slots(layers[index]);
    boolean emptied = true;
    for (long offset = 0, bytes = Layer.dataBytes(layers[index]); offset < bytes; offset++) {
      int fingerprint = Memory.getUnsignedByte(data + offset);
      for (int older = 0; older < index && fingerprint != Buckets.EMPTY; older++) {
        if (Buckets.tryPlace(layers[older], offset / slots, fingerprint)) {
          fingerprint = Buckets.EMPTY;
          Memory.putByte(data + offset, Buckets.EMPTY);
        }
      }
      emptied &= fingerprint == Buckets.EMPTY;
    }
    return emptied;
  }

  /// It is also the number of the item's first bucket.
  private static long hash(Bytes item) {
    return Murmur.hash(item, 0);
  }

  private static int fingerprint(long hash) {
    return (int) Long.remainderUnsigned(hash, FINGERPRINTS) + 1;
  }

  /// A loaded count may be anything, and must not turn negative.
  private static long incremented(long count) {
    return Math.max(count, count + 1);
  }

  private static long roundUp(long number) {
    return number <= 1 ? number : Long.highestOneBit(number - 1) << 1;
  }
}
