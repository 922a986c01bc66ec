package dev.larder.engine.blocking;

import dev.larder.engine.client.Suspensions;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import java.math.BigDecimal;

/// Turns a blocking command's time-out into a deadline. A time-out of zero never runs out.
public final class Timeouts {
  public static final BytesArg SECONDS = Arg.floating("timeout");

  private Timeouts() {}

  /// The deadline that a call's [#SECONDS] sets.
  public static long deadline(Call call) {
    Bytes word = call.get(SECONDS);
    long whole = Decimal.parse(word);
    double seconds = Decimal.isValid(whole, word) ? (double) whole : parseFraction(word.text());
    double millis = Math.ceil(seconds * 1000);
    if (millis >= 0x1p63) {
      throw outOfRange();
    }
    return deadline(call, (long) millis);
  }

  public static long deadline(Call call, long millis) {
    if (millis < 0) {
      throw new CommandException("timeout is negative");
    }
    if (millis > Long.MAX_VALUE - call.now()) {
      throw outOfRange();
    }
    return millis == 0 ? Suspensions.NEVER : call.now() + millis;
  }

  private static double parseFraction(String text) {
    if (text.matches("(?i)[+-]?inf(inity)?")) {
      return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    try {
      return new BigDecimal(text).doubleValue();
    } catch (NumberFormatException e) {
      throw new CommandException("timeout is not a float or out of range");
    }
  }

  private static CommandException outOfRange() {
    return new CommandException("timeout is out of range");
  }
}
