package dev.larder.server.settings;

import dev.larder.server.config.Types;
import java.util.OptionalInt;
import java.util.function.LongSupplier;

/// A number of bytes, or a percentage of some whole.
record Share(long amount, boolean isPercentage) {
  static Share parse(String text) {
    OptionalInt percent = Types.percentage(text);
    return percent.isPresent()
        ? new Share(percent.getAsInt(), true)
        : new Share(Types.BYTES.parse(text), false);
  }

  long bytesOf(LongSupplier wholeBytes) {
    return isPercentage ? (long) (wholeBytes.getAsLong() / 100.0 * (double) amount) : amount;
  }

  @Override
  public String toString() {
    return isPercentage ? amount + "%" : Long.toString(amount);
  }
}
