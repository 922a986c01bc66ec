package dev.larder.bench.report;

import java.math.BigDecimal;

/// What Larder's figure should reach. Whether that is a floor or a ceiling follows from its [Unit].
public sealed interface Target {
  /// A multiple of the better peer's figure.
  record Ratio(double times) implements Target {}

  /// A figure that holds whatever the peers do.
  record Absolute(double value) implements Target {}

  /// The figure is only shown.
  record None() implements Target {}

  default String describe(Unit unit) {
    String sign = unit.moreIsBetter() ? "≥ " : "≤ ";
    return switch (this) {
      case Ratio(double times) ->
          sign + BigDecimal.valueOf(times).stripTrailingZeros().toPlainString() + "x";
      case Absolute(double value) -> sign + unit.format(value);
      case None() -> "";
    };
  }
}
