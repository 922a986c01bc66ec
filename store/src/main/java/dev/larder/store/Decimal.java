package dev.larder.store;

import java.util.stream.LongStream;

/// Integers as text, in their one canonical spelling: no plus sign, spaces or leading zeros.
public final class Decimal {
  public static final int MAX_LENGTH = 20;

  /// What [#parse] gives for other text. One number shares it: [#isValid] tells them apart.
  public static final long INVALID = Long.MIN_VALUE;

  private static final int EIGHT_DIGITS = 100_000_000;
  private static final String SMALLEST = Long.toString(Long.MIN_VALUE);

  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(19).toArray();

  private Decimal() {}

  public static long parse(Bytes text) {
    return parse(text.address(), text.length());
  }

  public static long parse(long address, long length) {
    if (length == 0 || length > MAX_LENGTH) {
      return INVALID;
    }
    boolean negative = Memory.getByte(address) == '-';
    long digits = negative ? length - 1 : length;
    long end = address + length;
    if (digits == 0
        || digits == MAX_LENGTH
        || (length > 1 && Memory.getByte(end - digits) == '0')) {
      return INVALID;
    }
    long value = 0;
    for (long at = end - digits; at < end; at++) {
      int digit = Memory.getByte(at) - '0';
      if (digit < 0 || digit > 9) {
        return INVALID;
      }
      value = value * 10 + digit;
    }
    // Nineteen digits fit in 64 unsigned bits, so overflow shows in the sign.
    return value < 0 ? INVALID : negative ? -value : value;
  }

  /// Whether `parsed`, which [#parse] gave for `text`, is its value.
  public static boolean isValid(long parsed, Bytes text) {
    return parsed != INVALID || text.is(SMALLEST);
  }

  public static int length(long value) {
    if (value < 0) {
      return value == Long.MIN_VALUE ? MAX_LENGTH : 1 + length(-value);
    }
    // 1233 / 2^12 is the decimal logarithm of 2.
    int atLeast = (Long.SIZE - Long.numberOfLeadingZeros(value)) * 1233 >> 12;
    return (value | 1) >= POWERS[atLeast] ? atLeast + 1 : atLeast;
  }

  /// 10 to a power from 0 to 18.
  public static long powerOfTen(int power) {
    return POWERS[power];
  }

  /// The last `digits` digits, up to eight, of a number from 0 to 99,999,999, as a little-endian
  /// word.
  public static long asWord(int value, int digits) {
    // Each step divides all the lanes at once, by multiplying with a reciprocal.
    long fours = value / 10_000 | (long) (value % 10_000) << 32;
    long hundreds = fours * 10_486 >>> 20 & 0x0000_007F_0000_007FL;
    long pairs = hundreds | (fours - hundreds * 100) << 16;
    long tens = pairs * 103 >>> 10 & 0x000F_000F_000F_000FL;
    long ones = tens | (pairs - tens * 10) << 8;
    return (ones | 0x3030_3030_3030_3030L) >>> (Long.BYTES - digits) * Byte.SIZE;
  }

  /// Writes `value`, whose [#length] the caller has made room for.
  public static void write(long value, long address, int length) {
    long at = address + length;
    long rest = value;
    for (; rest >= EIGHT_DIGITS; rest /= EIGHT_DIGITS) {
      at -= Long.BYTES;
      Memory.putLong(at, asWord((int) (rest % EIGHT_DIGITS), Long.BYTES));
    }
    do {
      Memory.putByte(--at, '0' + Math.abs((int) (rest % 10)));
      rest /= 10;
    } while (rest != 0);
    if (value < 0) {
      Memory.putByte(address, '-');
    }
  }
}
