package dev.larder.store.hyperloglog;

import dev.larder.store.Memory;

/// A stretch of equal registers in a sparse sketch, held in an `int` as its bytes in their order.
///
///     00nnnnnn            n + 1 zeros
///     01nnnnnn nnnnnnnn   n + 1 zeros
///     1rrrrrnn            n + 1 registers of rank r + 1
public final class Run {
  static final int TOP_RANK = 32;
  static final int LONGEST_RANKED = 4;
  static final int WIDE_BYTES = 2;

  private static final int LONGEST_SHORT = 64;
  private static final int RANKED = 0x80;
  private static final int WIDE = 0x40;
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long EVEN_BYTES = 0x00FF00FF00FF00FFL;
  private static final long EACH_SHORT = 0x0001000100010001L;

  private Run() {}

  static int of(int rank, int length) {
    if (rank > 0) {
      return RANKED | (rank - 1) << 2 | (length - 1);
    }
    return length > LONGEST_SHORT ? WIDE << Byte.SIZE | (length - 1) : length - 1;
  }

  /// @throws CorruptSketchException if the run does not lie before `end`
  static int read(long at, long end) {
    if (at >= end) {
      throw new CorruptSketchException();
    }
    int first = Memory.getUnsignedByte(at);
    if ((first & (RANKED | WIDE)) != WIDE) {
      return first;
    }
    if (at + 1 == end) {
      throw new CorruptSketchException();
    }
    return first << Byte.SIZE | Memory.getUnsignedByte(at + 1);
  }

  /// Returns the address after the run.
  static long write(long at, int run) {
    Memory.putByte(at, isWide(run) ? run >>> Byte.SIZE : run);
    Memory.putByte(at + bytes(run) - 1, run);
    return at + bytes(run);
  }

  public static boolean isWide(int run) {
    return run > 0xFF;
  }

  public static int rank(int run) {
    return isRanked(run) ? (run >>> 2 & (TOP_RANK - 1)) + 1 : 0;
  }

  public static int length(int run) {
    return (run & (isRanked(run) ? LONGEST_RANKED - 1 : Sketch.REGISTERS - 1)) + 1;
  }

  static int bytes(int run) {
    return isWide(run) ? WIDE_BYTES : 1;
  }

  /// How many runs of one byte a word starts with, given that it starts with a run.
  static int narrowRuns(long word) {
    return Long.numberOfTrailingZeros(word & ~(word >>> 1) & (WIDE * EACH_BYTE)) / Byte.SIZE;
  }

  /// The registers in the first few of a word's [narrow runs][#narrowRuns], at least one.
  static int lengthOfFirst(int count, long word) {
    long runs = word << (Long.BYTES - count) * Byte.SIZE;
    long rankBits = (runs >>> 7 & EACH_BYTE) * (LONGEST_SHORT - LONGEST_RANKED);
    long lengths = runs & ((LONGEST_SHORT - 1) * EACH_BYTE) & ~rankBits;
    long pairs = (lengths & EVEN_BYTES) + (lengths >>> Byte.SIZE & EVEN_BYTES);
    return (int) (pairs * EACH_SHORT >>> (Long.SIZE - Short.SIZE)) + count;
  }

  /// Whether the run is one byte, which is one less than its number of zeros.
  static boolean isShortZeros(int run) {
    return run < WIDE;
  }

  static boolean isRanked(int run) {
    return run >>> 7 == 1;
  }
}
