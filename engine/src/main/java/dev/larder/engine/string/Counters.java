package dev.larder.engine.string;

import dev.larder.engine.command.CommandException;
import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The arithmetic of counters that are stored as text.
///
/// Redis adds fractions in C's `long double` and prints 17 decimals, so that 0.1 plus 0.2 is 0.3.
/// Decimal arithmetic gives the same digits wherever that type has them right.
public final class Counters {
  private static final int DECIMALS = 17;
  private static final int LONGEST_FLOAT_TEXT = 5 * 1024 - 1;
  private static final BigDecimal LARGEST = new BigDecimal("1.18973149535723176502e4932");
  private static final BigDecimal SMALLEST = new BigDecimal("3.3e-4966");
  private static final Pattern INFINITY = Pattern.compile("(?i)[+-]?inf(inity)?");
  private static final Pattern HEXADECIMAL =
      Pattern.compile("(?i)[+-]?0x[0-9a-f.]+(p[+-]?[0-9]+)?");

  private Counters() {}

  /// The integer that a counter holds, which is zero if it is missing.
  public static long parseInteger(@Nullable Bytes counter, String error) {
    long value = counter == null ? 0 : Decimal.parse(counter);
    if (counter != null && !Decimal.isValid(value, counter)) {
      throw new CommandException(error);
    }
    return value;
  }

  public static long addOrReject(long value, long increment) {
    try {
      return Math.addExact(value, increment);
    } catch (ArithmeticException e) {
      throw new CommandException("increment or decrement would overflow");
    }
  }

  /// Reads a floating-point number, or gives null for an infinite one.
  public static @Nullable BigDecimal parseFloat(Bytes word, String error) {
    if (word.length() > LONGEST_FLOAT_TEXT) {
      throw new CommandException(error);
    }
    String text = word.text();
    // Most numbers have no letter, and are spared the patterns.
    boolean lettered = hasLetter(word);
    if (lettered && INFINITY.matcher(text).matches()) {
      return null;
    }
    try {
      var hexadecimal = lettered ? HEXADECIMAL.matcher(text) : null;
      BigDecimal number =
          hexadecimal != null && hexadecimal.matches()
              ? new BigDecimal(
                  Double.parseDouble(hexadecimal.group(1) == null ? text + "p0" : text))
              : new BigDecimal(text);
      if (number.signum() == 0) {
        return BigDecimal.ZERO;
      }
      if (number.abs().compareTo(SMALLEST) < 0 || number.abs().compareTo(LARGEST) > 0) {
        throw new CommandException(error);
      }
      return number;
    } catch (NumberFormatException e) {
      throw new CommandException(error);
    }
  }

  /// The text of the sum of two numbers from [#parseFloat].
  public static String addFloats(@Nullable BigDecimal value, @Nullable BigDecimal increment) {
    BigDecimal sum =
        value == null || increment == null ? null : value.add(increment, MathContext.DECIMAL128);
    if (sum == null || sum.abs().compareTo(LARGEST) > 0) {
      throw new CommandException("increment would produce NaN or Infinity");
    }
    BigDecimal rounded =
        sum.scale() > DECIMALS ? sum.setScale(DECIMALS, RoundingMode.HALF_EVEN) : sum;
    return rounded.stripTrailingZeros().toPlainString();
  }

  private static boolean hasLetter(Bytes word) {
    for (int i = 0; i < word.length(); i++) {
      if (word.at(i) > '9') {
        return true;
      }
    }
    return false;
  }
}
