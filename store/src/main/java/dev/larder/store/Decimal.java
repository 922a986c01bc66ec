package dev.larder.store;

/// Integers as text, in their one canonical spelling: no plus sign, spaces or leading zeros.
public final class Decimal {
  public static final int MAX_LENGTH = 20;

  /// What [#parse] gives for other text. One number shares it: [#isValid] tells them apart.
  public static final long INVALID = Long.MIN_VALUE;

  private static final String SMALLEST = Long.toString(Long.MIN_VALUE);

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
    int length = value < 0 ? 2 : 1;
    for (long rest = value / 10; rest != 0; rest /= 10) {
      length++;
    }
    return length;
  }

  /// Writes `value`, whose [#length] the caller has made room for.
  public static void write(long value, long address, int length) {
    long at = address + length;
    long rest = value;
    do {
      Memory.putByte(--at, '0' + Math.abs((int) (rest % 10)));
      rest /= 10;
    } while (rest != 0);
    if (value < 0) {
      Memory.putByte(address, '-');
    }
  }
}
