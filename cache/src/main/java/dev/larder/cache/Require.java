package dev.larder.cache;

import java.time.Duration;

/// Checks of settings, with errors that name the setting and the value.
final class Require {
  private static final Duration SHORTEST = Duration.ofMillis(1);

  /// Far inside what a `long` of nanoseconds can hold.
  private static final Duration LONGEST = Duration.ofDays(3650);

  private Require() {}

  static Duration positive(String setting, Duration value) {
    return atLeast(setting, value, SHORTEST);
  }

  static Duration atLeast(String setting, Duration value, Duration least) {
    argument(
        value.compareTo(least) >= 0 && value.compareTo(LONGEST) <= 0,
        "%s must be from %d ms to ten years; got %s.".formatted(setting, least.toMillis(), value));
    return value;
  }

  static int positive(String setting, int value) {
    argument(value > 0, "%s must be at least 1; got %d.".formatted(setting, value));
    return value;
  }

  static double fraction(String setting, double value) {
    argument(
        value >= 0 && value <= 0.9,
        "%s is a share of the lifetime, from 0 to 0.9; got %s.".formatted(setting, value));
    return value;
  }

  static void argument(boolean holds, String message) {
    if (!holds) {
      throw new IllegalArgumentException(message);
    }
  }
}
