package dev.larder.lua.library;

import dev.larder.store.Bytes;

/// Integers of any width, as `struct` and `cmsgpack` store them.
final class Integers {
  private static final double TWO_TO_63 = 0x1p63;

  private Integers() {}

  /// Reads the low 64 bits of an integer whose bytes are known to be there.
  static long read(Bytes data, int offset, int bytes, boolean bigEndian) {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value = value << Byte.SIZE | data.at(offset + (bigEndian ? i : bytes - 1 - i));
    }
    return value;
  }

  static long signExtended(long value, int bytes) {
    int unused = Math.max(0, Long.BYTES - bytes) * Byte.SIZE;
    return value << unused >> unused;
  }

  static double unsignedToDouble(long value) {
    return value >= 0 ? (double) value : (double) (value >>> 1 | value & 1) * 2;
  }

  /// The bits of a number as a signed integer or, from 2^63 on, as an unsigned one.
  static long bitsOf(double number) {
    return number < TWO_TO_63 ? (long) number : (long) (number - TWO_TO_63) + Long.MIN_VALUE;
  }
}
