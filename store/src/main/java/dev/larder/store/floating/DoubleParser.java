package dev.larder.store.floating;

import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/// Reads doubles, rounding correctly. Text that is no number gives NaN, and so does `nan`.
public final class DoubleParser {
  private static final int FRACTION_BITS = 52;
  private static final int DROPPED_BITS = Long.SIZE - 1 - FRACTION_BITS;

  /// How far a product of two significands may be from the truth, in its last place.
  private static final int PRODUCT_ERROR = 4;

  /// One more digit fits after a number below this.
  private static final long ROOM_FOR_A_DIGIT = Long.MAX_VALUE / 10;

  /// An exponent beyond this is out of range whatever the digits.
  private static final long HUGE_EXPONENT = 1L << 40;

  private static final double[] EXACT_POWERS =
      DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();
  private static final Pattern HEXADECIMAL =
      Pattern.compile("(?i)[+-]?0x(?=\\.?[0-9a-f])([0-9a-f]*+\\.?[0-9a-f]*+)(p[+-]?[0-9]++)?");

  private DoubleParser() {}

  /// Reads a value, as C's `strtod` does. A number too large or too small for a double is refused.
  public static double parse(Bytes text) {
    double value = parse(text.address(), text.length(), false);
    return Double.isNaN(value) ? parseHexadecimal(text.text()) : value;
  }

  /// Reads a decimal number or an infinity. What is too large is infinite, and what is too small 0.
  public static double parseSaturating(long address, int length) {
    return parse(address, length, true);
  }

  private static double parse(long address, int length, boolean saturating) {
    long end = address + length;
    long start = skipSign(address, end);
    double magnitude = parseUnsigned(start, end, saturating);
    return start > address && Memory.getByte(address) == '-' ? -magnitude : magnitude;
  }

  private static double parseUnsigned(long start, long end, boolean saturating) {
    long significand = 0;
    long exponent = 0;
    int points = 0;
    boolean complete = true;
    long at = start;
    for (; at < end; at++) {
      int digit = Memory.getByte(at) - '0';
      if (digit == '.' - '0' && points == 0) {
        points = 1;
      } else if (digit < 0 || digit > 9) {
        break;
      } else if (significand < ROOM_FOR_A_DIGIT) {
        significand = significand * 10 + digit;
        exponent -= points;
      } else {
        complete = false;
      }
    }
    if (at - start == points) {
      return isInfinity(start, end) ? Double.POSITIVE_INFINITY : Double.NaN;
    }
    if (at < end) {
      if (!isExponent(at, end)) {
        return Double.NaN;
      }
      exponent += exponent(at, end);
    }
    if (significand == 0) {
      return 0;
    }
    double value = complete ? tryScale(significand, exponent) : Double.NaN;
    if (Double.isNaN(value)) {
      value = Double.parseDouble(new Bytes().moveTo(start, (int) (end - start)).text());
      return saturating ? value : inRangeOrNaN(value);
    }
    return value;
  }

  /// The double nearest to `significand` times 10 to the `exponent`, or NaN if 64 bits cannot tell.
  private static double tryScale(long significand, long exponent) {
    if (significand <= 1L << (FRACTION_BITS + 1) && Math.abs(exponent) < EXACT_POWERS.length) {
      // Both operands are exact, so the one rounding is the right one.
      return exponent < 0
          ? significand / EXACT_POWERS[(int) -exponent]
          : significand * EXACT_POWERS[(int) exponent];
    }
    if (exponent < PowersOfTen.LEAST || exponent > PowersOfTen.MOST) {
      return Double.NaN;
    }
    int shift = Long.numberOfLeadingZeros(significand);
    long product =
        Math.unsignedMultiplyHigh(significand << shift, PowersOfTen.significand((int) exponent));
    int productShift = Long.numberOfLeadingZeros(product);
    product <<= productShift;
    int binaryExponent =
        PowersOfTen.binaryExponent((int) exponent) + 2 * Long.SIZE - 1 - shift - productShift;
    long pastHalf = (product & ((1 << DROPPED_BITS) - 1)) - (1 << (DROPPED_BITS - 1));
    if (Math.abs(pastHalf) <= PRODUCT_ERROR
        || binaryExponent < Double.MIN_EXPONENT
        || binaryExponent >= Double.MAX_EXPONENT) {
      return Double.NaN;
    }
    return Math.scalb(
        (double) ((product >>> DROPPED_BITS) + (pastHalf > 0 ? 1 : 0)),
        binaryExponent - FRACTION_BITS);
  }

  private static boolean isExponent(long start, long end) {
    long first = skipSign(start + 1, end);
    for (long at = first; at < end; at++) {
      if (Memory.getByte(at) < '0' || Memory.getByte(at) > '9') {
        return false;
      }
    }
    return first < end && (Memory.getByte(start) == 'e' || Memory.getByte(start) == 'E');
  }

  private static long exponent(long start, long end) {
    long magnitude = 0;
    for (long at = skipSign(start + 1, end); at < end; at++) {
      magnitude = Math.min(magnitude * 10 + Memory.getByte(at) - '0', HUGE_EXPONENT);
    }
    return Memory.getByte(start + 1) == '-' ? -magnitude : magnitude;
  }

  private static boolean isInfinity(long start, long end) {
    String word = end - start == 3 ? "inf" : "infinity";
    boolean equal = end - start == word.length();
    for (int i = 0; equal && i < word.length(); i++) {
      equal = Character.toLowerCase(Memory.getUnsignedByte(start + i)) == word.charAt(i);
    }
    return equal;
  }

  private static long skipSign(long at, long end) {
    return at < end && (Memory.getByte(at) == '-' || Memory.getByte(at) == '+') ? at + 1 : at;
  }

  private static double parseHexadecimal(String text) {
    Matcher number = HEXADECIMAL.matcher(text);
    if (!number.matches()) {
      return Double.NaN;
    }
    double value = Double.parseDouble(number.group(2) == null ? text + "p0" : text);
    return number.group(1).matches("[0.]+") ? value : inRangeOrNaN(value);
  }

  /// Checks the result of reading a finite number other than zero.
  private static double inRangeOrNaN(double value) {
    return value == 0 || Double.isInfinite(value) ? Double.NaN : value;
  }
}
