package dev.larder.bench.report;

import java.util.Locale;

/// What a figure counts.
public enum Unit {
  REQUESTS_PER_SECOND("/s"),
  MILLISECONDS(" ms"),
  NANOSECONDS(" ns"),
  BYTES(" B"),
  MEGABYTES(" MB"),
  PERCENT("%"),
  PERCENT_GAINED("%"),
  POINTS(" points"),
  KEYS("");

  private final String suffix;

  Unit(String suffix) {
    this.suffix = suffix;
  }

  boolean moreIsBetter() {
    return this == REQUESTS_PER_SECOND || this == PERCENT_GAINED;
  }

  String format(double value) {
    double size = Math.abs(value);
    int decimals = size >= 100 || value == Math.rint(value) ? 0 : size >= 10 ? 1 : 2;
    return String.format(Locale.ROOT, "%,." + decimals + "f%s", value, suffix);
  }
}
