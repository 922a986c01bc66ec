package dev.larder.store.packed;

import dev.larder.store.Memory;

/// Distinct integers in rising order, in Redis's intset format, named by their address.
///
///     0       4       8
///     | width | count | integer ... |
///
/// Every integer takes `width` bytes: 2, 4 or 8, as the widest that was ever added needs.
public final class IntSet {
  private static final int COUNT = Integer.BYTES;
  public static final int EMPTY_BYTES = COUNT + Integer.BYTES;

  private IntSet() {}

  /// Writes an empty set over [#EMPTY_BYTES].
  public static void create(long set) {
    Memory.putInt(set, Short.BYTES);
    Memory.putInt(set + COUNT, 0);
  }

  public static int count(long set) {
    return Memory.getInt(set + COUNT);
  }

  public static long bytes(long set) {
    return EMPTY_BYTES + (long) count(set) * width(set);
  }

  /// The size of the set once `value` has been added.
  public static long bytesWith(long set, long value) {
    return EMPTY_BYTES + (count(set) + 1L) * Math.max(width(set), widthFor(value));
  }

  public static long get(long set, int index) {
    return read(set, index, width(set));
  }

  /// The index of `value`, or else the complement of the index that it would take.
  public static int search(long set, long value) {
    int width = width(set);
    int low = 0;
    int high = count(set) - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      long found = read(set, middle, width);
      if (found == value) {
        return middle;
      } else if (found < value) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return ~low;
  }

  /// Adds a value at the index that [#search] says it takes. The block must hold [#bytesWith].
  public static void insert(long set, int index, long value) {
    if (widthFor(value) > width(set)) {
      widen(set, widthFor(value));
    }
    int width = width(set);
    long at = address(set, index, width);
    Memory.move(at, at + width, set + bytes(set) - at);
    write(at, width, value);
    Memory.putInt(set + COUNT, count(set) + 1);
  }

  public static void delete(long set, int index) {
    long next = address(set, index + 1, width(set));
    Memory.move(next, next - width(set), set + bytes(set) - next);
    Memory.putInt(set + COUNT, count(set) - 1);
  }

  /// Whether `bytes` from outside are exactly one well-formed set. Reads nothing beyond them.
  public static boolean isValid(long set, long bytes) {
    if (bytes < EMPTY_BYTES || count(set) < 0 || bytes != bytes(set)) {
      return false;
    }
    int width = width(set);
    boolean valid = width == Short.BYTES || width == Integer.BYTES || width == Long.BYTES;
    for (int i = 1; valid && i < count(set); i++) {
      valid = get(set, i - 1) < get(set, i);
    }
    return valid;
  }

  private static void widen(long set, int width) {
    for (int i = count(set) - 1; i >= 0; i--) {
      write(address(set, i, width), width, get(set, i));
    }
    Memory.putInt(set, width);
  }

  private static int width(long set) {
    return Memory.getInt(set);
  }

  private static int widthFor(long value) {
    return value == (short) value ? Short.BYTES : value == (int) value ? Integer.BYTES : Long.BYTES;
  }

  private static long address(long set, int index, int width) {
    return set + EMPTY_BYTES + (long) index * width;
  }

  private static long read(long set, int index, int width) {
    long at = address(set, index, width);
    return switch (width) {
      case Short.BYTES -> (short) Memory.getUnsignedShort(at);
      case Integer.BYTES -> Memory.getInt(at);
      default -> Memory.getLong(at);
    };
  }

  private static void write(long at, int width, long value) {
    switch (width) {
      case Short.BYTES -> Memory.putShort(at, (int) value);
      case Integer.BYTES -> Memory.putInt(at, (int) value);
      default -> Memory.putLong(at, value);
    }
  }
}
