package dev.larder.engine.insight;

import java.util.Locale;

/// Something that an operator should know, in plain words.
///
/// @param kind a fixed word for scripts, such as `miss-storm`
/// @param subject the key, pattern, policy or size concerned
/// @param database that of a key, and otherwise 0
record Finding(
    Severity severity, String kind, String subject, int database, String problem, String remedy) {
  /// Worst first.
  enum Severity {
    CRITICAL,
    WARNING,
    ADVICE
  }

  static String count(double number) {
    return String.format(Locale.ROOT, "%,d", Math.round(number));
  }

  static String percent(double ratio) {
    return Math.round(100 * ratio) + "%";
  }

  static String time(long millis) {
    long seconds = Math.ceilDiv(Math.max(1, millis), 1000);
    return seconds < 120 ? seconds + " s" : Math.round((double) seconds / 60) + " min";
  }
}
