package dev.larder.engine.rdb;

import dev.larder.store.Memory;

/// The checksum of RDB files and `DUMP` payloads: CRC-64 with Jones's polynomial, reflected.
public final class Crc64 {
  private static final long POLYNOMIAL = 0x95AC9329AC4BC9B5L;
  private static final int STRIDE = 2 * Long.BYTES;

  /// Row `n` has the checksum of each byte when `n` zeros follow it.
  private static final long[] ROWS = rows();

  private Crc64() {}

  /// Extends a checksum, which starts at 0.
  public static long update(long checksum, long address, long bytes) {
    long crc = checksum;
    long at = address;
    long end = address + bytes;
    for (; end - at >= STRIDE; at += STRIDE) {
      crc = fold(Memory.getLong(at + Long.BYTES), 0) ^ fold(crc ^ Memory.getLong(at), Long.BYTES);
    }
    for (; at < end; at++) {
      crc = update(crc, Memory.getByte(at));
    }
    return crc;
  }

  public static long update(long checksum, int oneByte) {
    return lookUp(0, checksum ^ oneByte) ^ checksum >>> Byte.SIZE;
  }

  private static long fold(long word, int bytesAfter) {
    return ((lookUp(bytesAfter + 7, word) ^ lookUp(bytesAfter + 6, word >>> 8))
            ^ (lookUp(bytesAfter + 5, word >>> 16) ^ lookUp(bytesAfter + 4, word >>> 24)))
        ^ ((lookUp(bytesAfter + 3, word >>> 32) ^ lookUp(bytesAfter + 2, word >>> 40))
            ^ (lookUp(bytesAfter + 1, word >>> 48) ^ lookUp(bytesAfter, word >>> 56)));
  }

  private static long lookUp(int row, long lowByte) {
    return ROWS[(row << Byte.SIZE) + ((int) lowByte & 0xFF)];
  }

  private static long[] rows() {
    long[] rows = new long[STRIDE << Byte.SIZE];
    for (int i = 0; i < rows.length; i++) {
      long crc = i < 256 ? i : rows[i - 256];
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        crc = crc >>> 1 ^ (POLYNOMIAL & -(crc & 1));
      }
      rows[i] = crc;
    }
    return rows;
  }
}
