package dev.larder.store.floating;

import java.math.BigInteger;

/// Each power of ten that a double may need, as an unsigned 64-bit significand times a power of
/// two. The significand has its top bit set, and is rounded to the nearest.
final class PowersOfTen {
  static final int LEAST = -348;
  static final int MOST = 340;

  /// Enough that 2 to this power, over the largest divisor, still has 65 bits.
  private static final int SCALE_BITS = 1280;

  private static final long[] SIGNIFICANDS = significands();

  private PowersOfTen() {}

  static long significand(int power) {
    return SIGNIFICANDS[power - LEAST];
  }

  static int binaryExponent(int power) {
    // 217706 / 2^16 is the binary logarithm of 10.
    return (power * 217_706 >> 16) - (Long.SIZE - 1);
  }

  private static long[] significands() {
    long[] significands = new long[MOST - LEAST + 1];
    BigInteger scaled = BigInteger.ONE.shiftLeft(SCALE_BITS);
    scaled = scaled.multiply(BigInteger.TEN.pow(MOST));
    for (int power = MOST; power >= LEAST; power--, scaled = scaled.divide(BigInteger.TEN)) {
      BigInteger withHalfBit = scaled.shiftRight(scaled.bitLength() - Long.SIZE - 1);
      significands[power - LEAST] = withHalfBit.add(BigInteger.ONE).shiftRight(1).longValue();
    }
    return significands;
  }
}
