package dev.larder.store.floating;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/// C's `%g`. Java's keeps trailing zeros, and rounds a double's shortest digits, not its value.
public final class GeneralFormat {
  private static final int LEAST_PLAIN_EXPONENT = -4;

  private GeneralFormat() {}

  /// A finite value, to at most so many significant digits.
  public static String spell(double value, int digits) {
    String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
    BigDecimal rounded =
        new BigDecimal(Math.abs(value), new MathContext(digits, RoundingMode.HALF_EVEN))
            .stripTrailingZeros();
    int exponent = rounded.precision() - rounded.scale() - 1;
    if (exponent >= LEAST_PLAIN_EXPONENT && exponent < digits) {
      return sign + rounded.toPlainString();
    }
    return sign
        + rounded.scaleByPowerOfTen(-exponent).toPlainString()
        + String.format(Locale.ROOT, "e%+03d", exponent);
  }
}
