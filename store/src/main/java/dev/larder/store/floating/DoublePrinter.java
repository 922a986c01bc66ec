package dev.larder.store.floating;

import dev.larder.store.Decimal;
import dev.larder.store.Memory;

/// Writes doubles with the digits that Redis gives them.
///
/// Those come from Loitsch's Grisu2. They always read back as the same double, but are not always
/// the fewest or the nearest that do, so [Double#toString] would differ now and then.
public final class DoublePrinter {
  public static final int MAX_LENGTH = 25;

  private static final int FRACTION_BITS = 52;
  private static final long HIDDEN_BIT = 1L << FRACTION_BITS;
  private static final int LEAST_BINARY_EXPONENT = Double.MIN_EXPONENT - FRACTION_BITS;

  /// A scaled number has at most this many bits after its point, which leaves room to multiply by
  /// 10.
  private static final int MOST_SCALED_FRACTION_BITS = 60;

  /// Redis scales only by every eighth power of ten, and the choice can show in the last digit.
  private static final int POWER_STEP = 8;

  private static final int LEAP_DIGITS = 4;
  private static final int LEAP = 10_000;
  private static final int LEAP_BITS = 14;

  private static final double LARGEST_INTEGER = 0x1p62;
  private static final int MOST_TRAILING_ZEROS = 7;
  private static final int MOST_PLAIN_DECIMALS = 6;
  private static final int MOST_PLAIN_EXPONENT = 3;
  private static final int MOST_DIGITS = 17;
  private static final int WORD_OF_DIGITS = 100_000_000;

  private DoublePrinter() {}

  /// Whether a value is written as the `long` that it equals. Negative zero is not.
  public static boolean isInteger(double value) {
    return Double.compare(value, (double) (long) value) == 0 && Math.abs(value) <= LARGEST_INTEGER;
  }

  /// Writes a value where there is room for [#MAX_LENGTH] bytes, and returns its length.
  public static int write(double value, long address) {
    if (Double.isNaN(value)) {
      return (int) (writeWord("nan", address) - address);
    }
    long at = address;
    if (Double.doubleToRawLongBits(value) < 0) {
      Memory.putByte(at++, '-');
    }
    double magnitude = Math.abs(value);
    if (isInteger(magnitude)) {
      at = writeInteger((long) magnitude, at);
    } else if (Double.isInfinite(magnitude)) {
      at = writeWord("inf", at);
    } else {
      at = writeShortest(Double.doubleToRawLongBits(magnitude), at);
    }
    return (int) (at - address);
  }

  /// Scales the number, and the two midpoints to its neighbours, into fixed-point numbers.
  private static long writeShortest(long bits, long address) {
    int biasedExponent = (int) (bits >>> FRACTION_BITS);
    long significand = (bits & (HIDDEN_BIT - 1)) | (biasedExponent == 0 ? 0 : HIDDEN_BIT);
    int shift = Long.numberOfLeadingZeros(significand);
    int exponent = LEAST_BINARY_EXPONENT + Math.max(0, biasedExponent - 1) - shift;
    long exact = significand << shift;
    long halfGap = 1L << (shift - 1);

    int power = scalingPower(exponent);
    long scale = PowersOfTen.significand(power);
    long upper = multiply(exact + halfGap, scale) - 1;
    long lower = multiply(exact - (significand == HIDDEN_BIT ? halfGap / 2 : halfGap), scale) + 1;
    int fractionBits = -(exponent + PowersOfTen.binaryExponent(power) + Long.SIZE);
    return writeWithin(
        upper, upper - lower, upper - multiply(exact, scale), fractionBits, -power, address);
  }

  private static int scalingPower(int exponent) {
    // 78913 / 2^18 is the decimal logarithm of 2.
    int least = -((exponent + MOST_SCALED_FRACTION_BITS + 1) * 78_913 >> 18);
    return PowersOfTen.LEAST + Math.ceilDiv(least - PowersOfTen.LEAST, POWER_STEP) * POWER_STEP;
  }

  /// Takes digits of `upper` until what is left over is within `slack`. The number itself lies
  /// `excess` below `upper`.
  private static long writeWithin(
      long upper, long slack, long excess, int fractionBits, int exponent, long address) {
    long one = 1L << fractionBits;
    long digits = upper >>> fractionBits;
    long rest = upper & (one - 1);
    long unit = one;
    int dropped = 0;
    if (Long.compareUnsigned(rest, slack) <= 0) {
      for (;
          digits >= 10 && Long.compareUnsigned(rest + digits % 10 * unit, slack) <= 0;
          dropped++) {
        rest += digits % 10 * unit;
        digits /= 10;
        unit *= 10;
      }
    } else {
      // Four digits at a time, for as long as that does not go past the last.
      while (slack < one >>> LEAP_BITS && (rest * LEAP & (one - 1)) >= slack * LEAP) {
        digits =
            digits * LEAP + Math.unsignedMultiplyHigh(rest << (Long.SIZE - fractionBits), LEAP);
        rest = rest * LEAP & (one - 1);
        slack *= LEAP;
        excess *= LEAP;
        dropped -= LEAP_DIGITS;
      }
      do {
        rest *= 10;
        slack *= 10;
        excess *= 10;
        digits = digits * 10 + (rest >>> fractionBits);
        rest &= one - 1;
        dropped--;
      } while (Long.compareUnsigned(rest, slack) >= 0);
    }
    return layOut(digits - stepsToNearest(rest, unit, slack, excess), exponent + dropped, address);
  }

  /// How many units lower the digits come closest to the number, without leaving the slack.
  private static int stepsToNearest(long firstRest, long unit, long slack, long excess) {
    int steps = 0;
    for (long rest = firstRest;
        isBelow(rest, excess)
            && !isBelow(slack - rest, unit)
            && (isBelow(rest + unit, excess) || isBelow(rest + unit - excess, excess - rest));
        rest += unit) {
      steps++;
    }
    return steps;
  }

  /// Writes `digits` times 10 to the `exponent`.
  private static long layOut(long digits, int exponent, long address) {
    int count = Decimal.length(digits);
    int leadingExponent = exponent + count - 1;
    if (exponent >= 0 && exponent <= MOST_TRAILING_ZEROS) {
      return writeDigits(0, exponent, writeDigits(digits, count, address));
    }
    if (exponent < 0
        && (-exponent <= MOST_PLAIN_DECIMALS || Math.abs(leadingExponent) <= MOST_PLAIN_EXPONENT)) {
      return writeWithPoint(digits, Math.max(1, count + exponent), -exponent, address);
    }
    long at = writeWithPoint(digits, 1, count - 1, address);
    return writeInteger(
        Math.abs(leadingExponent), writeWord(leadingExponent < 0 ? "e-" : "e+", at));
  }

  private static long writeWithPoint(long digits, int wholeDigits, int decimals, long address) {
    long whole = decimals <= MOST_DIGITS ? digits / Decimal.powerOfTen(decimals) : 0;
    long at = writeDigits(whole, wholeDigits, address);
    return decimals == 0 ? at : writeDigits(digits, decimals, writeWord(".", at));
  }

  private static long writeInteger(long value, long address) {
    return writeDigits(value, Decimal.length(value), address);
  }

  /// Writes the last `count` digits of a value, with leading zeros.
  private static long writeDigits(long value, int count, long address) {
    long rest = value;
    int left = count;
    for (; left >= Long.BYTES; left -= Long.BYTES, rest /= WORD_OF_DIGITS) {
      Memory.putLong(
          address + left - Long.BYTES, Decimal.asWord((int) (rest % WORD_OF_DIGITS), Long.BYTES));
    }
    for (; left >= 2; left -= 2, rest /= 100) {
      int pair = (int) (rest % 100);
      Memory.putShort(address + left - 2, ('0' + pair / 10) | ('0' + pair % 10) << Byte.SIZE);
    }
    if (left == 1) {
      Memory.putByte(address, '0' + (int) (rest % 10));
    }
    return address + count;
  }

  private static long writeWord(String word, long address) {
    for (int i = 0; i < word.length(); i++) {
      Memory.putByte(address + i, word.charAt(i));
    }
    return address + word.length();
  }

  /// The high half of an unsigned product, rounded.
  private static long multiply(long left, long right) {
    return Math.unsignedMultiplyHigh(left, right) + (left * right >>> (Long.SIZE - 1));
  }

  private static boolean isBelow(long left, long right) {
    return Long.compareUnsigned(left, right) < 0;
  }
}
