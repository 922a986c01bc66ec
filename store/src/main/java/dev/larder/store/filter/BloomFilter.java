package dev.larder.store.filter;

import static dev.larder.store.filter.FilterException.require;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.Murmur;
import java.nio.ByteBuffer;
import java.util.Arrays;

/// A scalable Bloom filter, after Almeida and others. Each layer has half the error rate of the one
/// before, so that all of them together stay within the rate that was asked for.
///
/// An item's bits are `(first + i * step) mod bits`, of its two hashes. Bit 0 is a byte's lowest.
public final class BloomFilter extends Filter {
  /// What holds for a whole filter.
  ///
  /// @param options RedisBloom's bits for how it was sized and hashed, and whether it may grow
  /// @param expansion each layer's capacity, as a multiple of the last one's
  public record Shape(int options, int expansion) {
    private static final int EXACT_SIZE = 1;
    private static final int WIDE_HASH = 4;
    private static final int FIXED = 8;
    private static final int ALL_OPTIONS = 15;

    /// Checks the shape.
    ///
    /// @throws FilterException if it is unsound, or has the 32-bit hash of RedisBloom's first
    ///   versions
    public Shape {
      require((options & ~ALL_OPTIONS) == 0 && (options & WIDE_HASH) != 0, "option");
      require(expansion >= ((options & FIXED) == 0 ? 1 : 0), "expansion");
    }

    public boolean grows() {
      return (options & FIXED) == 0;
    }
  }

  private static final int OPTIONS = Filter.FIELDS;
  private static final int EXPANSION = OPTIONS + Integer.BYTES;
  private static final int ROOT_BYTES = EXPANSION + Integer.BYTES;

  private static final int BITS = Layer.FIELDS;
  private static final int HASHES = BITS + Long.BYTES;
  private static final int LOG2_BITS = HASHES + Integer.BYTES;
  private static final int LAYER_ITEMS = LOG2_BITS + Integer.BYTES;
  private static final int CAPACITY = LAYER_ITEMS + Long.BYTES;
  private static final int ERROR_RATE = CAPACITY + Long.BYTES;
  private static final int BITS_PER_ITEM = ERROR_RATE + Long.BYTES;
  private static final int DATA = BITS_PER_ITEM + Long.BYTES;

  /// Items, layers, options and expansion. Each layer's shape follows.
  private static final int HEADER_BYTES = Long.BYTES + 3 * Integer.BYTES;

  public BloomFilter(Allocator allocator) {
    super(allocator);
  }

  @Override
  public int rootBytes() {
    return ROOT_BYTES;
  }

  /// Makes a root of zeros an empty filter. With an `expansion` of 0 it never grows.
  public void create(long capacity, double errorRate, int expansion) {
    start(
        new Shape(
            Shape.EXACT_SIZE | Shape.WIDE_HASH | (expansion == 0 ? Shape.FIXED : 0), expansion));
    addLayer(BloomLayer.sizedFor(capacity, expansion == 0 ? errorRate : halved(errorRate)));
  }

  /// Gives a root of zeros its shape. It needs [a layer][#addLayer] before it is used.
  public void start(Shape shape) {
    Memory.putInt(root + OPTIONS, shape.options());
    Memory.putInt(root + EXPANSION, shape.expansion());
  }

  /// Adds a [Layer] whose data is zeros, and returns it.
  public long addLayer(BloomLayer shape) {
    long layer = push(DATA, shape.dataBytes());
    Memory.putLong(layer + BITS, shape.bits());
    Memory.putInt(layer + HASHES, shape.hashes());
    Memory.putInt(layer + LOG2_BITS, shape.log2Bits());
    Memory.putLong(layer + LAYER_ITEMS, shape.items());
    Memory.putLong(layer + CAPACITY, shape.capacity());
    Memory.putLong(layer + ERROR_RATE, Double.doubleToLongBits(shape.errorRate()));
    Memory.putLong(layer + BITS_PER_ITEM, Double.doubleToLongBits(shape.bitsPerItem()));
    setItems(items() + shape.items());
    return layer;
  }

  /// Says how many items the data that was loaded into an empty newest layer holds.
  public void countInNewest(long layerItems) {
    require(layerItems >= 0 && layerItems <= Memory.getLong(newest() + CAPACITY), "capacity");
    Memory.putLong(newest() + LAYER_ITEMS, layerItems);
    setItems(items() + layerItems);
  }

  public Shape shape() {
    return new Shape(Memory.getInt(root + OPTIONS), Memory.getInt(root + EXPANSION));
  }

  public static BloomLayer shapeOf(long layer) {
    return new BloomLayer(
        Layer.dataBytes(layer),
        Memory.getLong(layer + BITS),
        Memory.getLong(layer + LAYER_ITEMS),
        Double.longBitsToDouble(Memory.getLong(layer + ERROR_RATE)),
        Double.longBitsToDouble(Memory.getLong(layer + BITS_PER_ITEM)),
        Memory.getInt(layer + HASHES),
        Memory.getLong(layer + CAPACITY),
        Memory.getInt(layer + LOG2_BITS));
  }

  /// How many items it takes before it next grows.
  public long capacity() {
    return Arrays.stream(layers()).map(layer -> Memory.getLong(layer + CAPACITY)).sum();
  }

  @Override
  public boolean contains(Bytes item) {
    long first = Murmur.hash(item, Murmur.MULTIPLIER);
    return contains(first, Murmur.hash(item, first));
  }

  @Override
  public int add(Bytes item) {
    long first = Murmur.hash(item, Murmur.MULTIPLIER);
    long step = Murmur.hash(item, first);
    if (contains(first, step)) {
      return PRESENT;
    }
    long layer = newest();
    if (Memory.getLong(layer + LAYER_ITEMS) == Memory.getLong(layer + CAPACITY)) {
      if (!shape().grows()) {
        return FULL;
      }
      layer = grow();
    }
    long bits = usedBits(layer);
    for (int i = 0, hashes = Memory.getInt(layer + HASHES); i < hashes; i++) {
      long bit = Long.remainderUnsigned(first + i * step, bits);
      long address = layer + DATA + (bit >>> 3);
      Memory.putByte(address, Memory.getByte(address) | 1 << (bit & 7));
    }
    Memory.putLong(layer + LAYER_ITEMS, Memory.getLong(layer + LAYER_ITEMS) + 1);
    setItems(items() + 1);
    return ADDED;
  }

  @Override
  public byte[] header() {
    var header =
        ByteBuffer.allocate(HEADER_BYTES + layerCount() * BloomLayer.BYTES).order(LITTLE_ENDIAN);
    header.putLong(items()).putInt(layerCount());
    header.putInt(shape().options()).putInt(shape().expansion());
    for (long layer : layers()) {
      shapeOf(layer).write(header);
    }
    return header.array();
  }

  @Override
  public void startFromHeader(byte[] bytes) {
    require(bytes.length > HEADER_BYTES, "header");
    ByteBuffer header = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    long items = header.getLong();
    long layers = header.getInt();
    require(bytes.length == HEADER_BYTES + layers * BloomLayer.BYTES, "header");
    start(new Shape(header.getInt(), header.getInt()));
    while (header.hasRemaining()) {
      addLayer(BloomLayer.read(header));
    }
    require(items == items(), "number of items");
  }

  private long grow() {
    BloomLayer last = shapeOf(newest());
    if (last.capacity() > Long.MAX_VALUE / shape().expansion()) {
      throw FilterException.tooLarge();
    }
    return addLayer(
        BloomLayer.sizedFor(last.capacity() * shape().expansion(), halved(last.errorRate())));
  }

  private boolean contains(long first, long step) {
    for (long layer = newest(); layer != Layer.NONE; layer = Layer.older(layer)) {
      if (holds(layer, first, step)) {
        return true;
      }
    }
    return false;
  }

  private static boolean holds(long layer, long first, long step) {
    long bits = usedBits(layer);
    for (int i = 0, hashes = Memory.getInt(layer + HASHES); i < hashes; i++) {
      long bit = Long.remainderUnsigned(first + i * step, bits);
      if ((Memory.getByte(layer + DATA + (bit >>> 3)) & 1 << (bit & 7)) == 0) {
        return false;
      }
    }
    return true;
  }

  private static long usedBits(long layer) {
    int log2Bits = Memory.getInt(layer + LOG2_BITS);
    return log2Bits == 0 ? Memory.getLong(layer + BITS) : 1L << log2Bits;
  }

  /// After a thousand halvings a rate would reach 0, which no size achieves.
  private static double halved(double errorRate) {
    if (errorRate / 2 == 0) {
      throw FilterException.tooLarge();
    }
    return errorRate / 2;
  }
}
