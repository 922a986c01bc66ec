package dev.larder.store.filter;

import static dev.larder.store.filter.FilterException.require;

import java.nio.ByteBuffer;

/// The shape of one layer of a Bloom filter, with the fields that RedisBloom keeps.
///
/// @param log2Bits unless 0, only the first 2 to this power bits are used
public record BloomLayer(
    long dataBytes,
    long bits,
    long items,
    double errorRate,
    double bitsPerItem,
    int hashes,
    long capacity,
    int log2Bits) {
  /// Of its encoding in a header.
  static final int BYTES = 6 * Long.BYTES + Integer.BYTES + Byte.BYTES;

  /// RedisBloom's roundings of ln 2 and its square. Better ones would now and then size otherwise.
  private static final double LN_2 = 0.693147180559945;

  private static final double LN_2_SQUARED = 0.480453013918201;

  /// What the least error rate that a double can hold calls for.
  private static final int MOST_HASHES = 1075;

  /// Checks the shape.
  ///
  /// @throws FilterException if no layer could have that shape
  public BloomLayer {
    if (dataBytes > Filter.MOST_BYTES) {
      throw FilterException.tooLarge();
    }
    require(dataBytes > 0 && bits > 0 && bits <= dataBytes * Byte.SIZE, "size");
    require(log2Bits >= 0 && log2Bits < Long.SIZE && bits >>> log2Bits > 0, "size");
    require(capacity > 0 && capacity <= bits && items >= 0 && items <= capacity, "capacity");
    require(errorRate > 0 && errorRate < 1 && Double.isFinite(bitsPerItem), "error rate");
    require(hashes > 0 && hashes <= MOST_HASHES, "number of hashes");
  }

  /// The smallest empty layer that holds `capacity` items at that error rate.
  static BloomLayer sizedFor(long capacity, double errorRate) {
    double bitsPerItem = -StrictMath.log(errorRate) / LN_2_SQUARED;
    long words = Math.ceilDiv(Math.max(capacity, (long) (capacity * bitsPerItem)), Long.SIZE);
    int hashes = (int) Math.ceil(LN_2 * bitsPerItem);
    return new BloomLayer(
        words * Long.BYTES, words * Long.SIZE, 0, errorRate, bitsPerItem, hashes, capacity, 0);
  }

  static BloomLayer read(ByteBuffer header) {
    return new BloomLayer(
        header.getLong(),
        header.getLong(),
        header.getLong(),
        header.getDouble(),
        header.getDouble(),
        header.getInt(),
        header.getLong(),
        header.get());
  }

  void write(ByteBuffer header) {
    header.putLong(dataBytes).putLong(bits).putLong(items);
    header.putDouble(errorRate).putDouble(bitsPerItem);
    header.putInt(hashes).putLong(capacity).put((byte) log2Bits);
  }
}
