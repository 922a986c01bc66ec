package dev.larder.store.bits;

import dev.larder.store.Bytes;
import dev.larder.store.Memory;

/// Reads, writes, counts and finds the bits of a run of bytes. Ranges include both their ends.
public final class Bitmap {
  public static final long NOT_FOUND = -1;

  /// So few that their count of ones fits an `int`.
  private static final int WORDS_PER_COUNT = 1 << 20;

  private static final int WORDS_PER_PROBE = 8;

  private Bitmap() {}

  /// The bytes that a bitmap needs to have that bit.
  public static long bytesToHold(long bit) {
    return (bit >>> 3) + 1;
  }

  /// Bits past the end read as zeros.
  public static boolean get(Bytes bitmap, long bit) {
    return (byteOrZero(bitmap, bit >>> 3) & maskOf(bit)) != 0;
  }

  public static void set(Bytes bitmap, long bit, boolean value) {
    int old = bitmap.at(Math.toIntExact(bit >>> 3));
    Memory.putByte(bitmap.address() + (bit >>> 3), value ? old | maskOf(bit) : old & ~maskOf(bit));
  }

  /// The `width` bits from `first` on, as a number whose highest bit comes first. Bits past the end
  /// read as zeros.
  public static long getField(Bytes bitmap, long first, int width) {
    long field = 0;
    long end = first + width;
    for (long bit = first; bit < end; bit = (bit | 7) + 1) {
      int taken = (int) (Math.min(end, (bit | 7) + 1) - bit);
      int after = Byte.SIZE - (int) (bit & 7) - taken;
      field = field << taken | (byteOrZero(bitmap, bit >>> 3) >>> after & ((1 << taken) - 1));
    }
    return field;
  }

  /// Stores the low `width` bits of `field`.
  public static void setField(Bytes bitmap, long first, int width, long field) {
    long end = first + width;
    for (long bit = first; bit < end; bit = (bit | 7) + 1) {
      int taken = (int) (Math.min(end, (bit | 7) + 1) - bit);
      int after = Byte.SIZE - (int) (bit & 7) - taken;
      int mask = ((1 << taken) - 1) << after;
      int part = (int) (field >>> (end - bit - taken)) << after;
      int old = bitmap.at(Math.toIntExact(bit >>> 3));
      Memory.putByte(bitmap.address() + (bit >>> 3), (old & ~mask) | (part & mask));
    }
  }

  /// The number of ones in a range that lies within the bitmap.
  public static long count(Bytes bitmap, long first, long last) {
    int firstByte = (int) (first >>> 3);
    int lastByte = (int) (last >>> 3);
    int outside =
        Integer.bitCount(bitmap.at(firstByte) & ~bitsFrom(first))
            + Integer.bitCount(bitmap.at(lastByte) & ~bitsUpTo(last));
    return countInBytes(bitmap.address() + firstByte, lastByte - firstByte + 1) - outside;
  }

  /// The first bit with that value in a range that lies within the bitmap, or [#NOT_FOUND].
  public static long find(Bytes bitmap, boolean value, long first, long last) {
    int unwanted = value ? 0 : -1;
    int index = (int) (first >>> 3);
    int lastByte = (int) (last >>> 3);
    int wanted = (bitmap.at(index) ^ unwanted) & bitsFrom(first);
    if (wanted == 0 && index < lastByte) {
      index += 1 + skip(bitmap.address() + index + 1, lastByte - index - 1, unwanted);
      wanted = (bitmap.at(index) ^ unwanted) & 0xFF;
    }
    long found = (long) index * Byte.SIZE + Integer.numberOfLeadingZeros(wanted << 24);
    return wanted != 0 && found <= last ? found : NOT_FOUND;
  }

  private static long countInBytes(long address, int bytes) {
    long ones = 0;
    int words = bytes / Long.BYTES;
    for (int done = 0; done < words; done += WORDS_PER_COUNT) {
      ones +=
          countInWords(address + (long) done * Long.BYTES, Math.min(words - done, WORDS_PER_COUNT));
    }
    for (int i = words * Long.BYTES; i < bytes; i++) {
      ones += Integer.bitCount(Memory.getUnsignedByte(address + i));
    }
    return ones;
  }

  private static int countInWords(long address, int words) {
    int ones = 0;
    for (int i = 0; i < words; i++) {
      ones += Long.bitCount(Memory.getLong(address + (long) i * Long.BYTES));
    }
    return ones;
  }

  /// The number of leading bytes that equal `filler`, which is 0 or -1.
  private static int skip(long address, int bytes, long filler) {
    int probeBytes = WORDS_PER_PROBE * Long.BYTES;
    int probes = 0;
    while (probes < bytes / probeBytes && holdsOnly(address + (long) probes * probeBytes, filler)) {
      probes++;
    }
    int skipped = probes * probeBytes;
    while (skipped < bytes && Memory.getByte(address + skipped) == filler) {
      skipped++;
    }
    return skipped;
  }

  private static boolean holdsOnly(long address, long filler) {
    long difference = 0;
    for (int i = 0; i < WORDS_PER_PROBE; i++) {
      difference |= Memory.getLong(address + (long) i * Long.BYTES) ^ filler;
    }
    return difference == 0;
  }

  private static int byteOrZero(Bytes bitmap, long index) {
    return index < bitmap.length() ? bitmap.at((int) index) : 0;
  }

  private static int maskOf(long bit) {
    return 0x80 >>> (bit & 7);
  }

  private static int bitsFrom(long bit) {
    return 0xFF >>> (bit & 7);
  }

  private static int bitsUpTo(long bit) {
    return 0xFF80 >>> (bit & 7) & 0xFF;
  }
}
