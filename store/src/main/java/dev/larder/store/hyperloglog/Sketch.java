package dev.larder.store.hyperloglog;

import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.Murmur;

/// What both forms of a sketch share: the header, and how an item picks a register.
///
///     0        4      5        8             16
///     | "HYLL" | form | unused | cached count | registers: Dense or Sparse |
///
/// The cached count's highest bit says that it is stale.
public final class Sketch {
  private static final int INDEX_BITS = 14;
  public static final int REGISTERS = 1 << INDEX_BITS;

  /// The greatest rank that an item can have.
  static final int TOP_RANK = Long.SIZE - INDEX_BITS + 1;

  static final int HEADER_BYTES = 16;

  private static final int MAGIC = 'H' | 'Y' << 8 | 'L' << 16 | 'L' << 24;
  private static final int FORM = Integer.BYTES;
  private static final int CACHED_COUNT = Long.BYTES;
  private static final int DENSE = 0;
  private static final int SPARSE = 1;
  private static final long SEED = 0xADC83B19L;

  private Sketch() {}

  public static boolean isSketch(Bytes value) {
    return value.length() >= HEADER_BYTES
        && Memory.getInt(value.address()) == MAGIC
        && (isDense(value)
            ? value.length() == HEADER_BYTES + Dense.BYTES
            : value.at(FORM) == SPARSE);
  }

  public static boolean isDense(Bytes sketch) {
    return sketch.at(FORM) == DENSE;
  }

  /// Negative if it is stale.
  public static long cachedCount(Bytes sketch) {
    return Memory.getLong(sketch.address() + CACHED_COUNT);
  }

  public static void cacheCount(Bytes sketch, long count) {
    Memory.putLong(sketch.address() + CACHED_COUNT, count);
  }

  public static void markStale(Bytes sketch) {
    cacheCount(sketch, cachedCount(sketch) | Long.MIN_VALUE);
  }

  public static long hash(Bytes item) {
    return Murmur.hash(item, SEED);
  }

  /// The register that an item belongs to.
  public static int index(long hash) {
    return (int) hash & (REGISTERS - 1);
  }

  /// How rare an item's hash is. A register keeps the greatest rank that it has seen.
  public static int rank(long hash) {
    return Math.min(Long.numberOfTrailingZeros(hash >>> INDEX_BITS) + 1, TOP_RANK);
  }

  static void writeSparseHeader(long address) {
    Memory.putInt(address, MAGIC);
    Memory.putInt(address + FORM, SPARSE);
    Memory.putLong(address + CACHED_COUNT, 0);
  }

  static void markDense(long address) {
    Memory.putByte(address + FORM, DENSE);
  }
}
