package dev.larder.engine.blocking;

import dev.larder.engine.client.Suspensions;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.store.Bytes;
import dev.larder.store.floating.DoubleParser;

/// Turns a blocking command's time-out into a deadline. A time-out of zero never runs out.
public final class Timeouts {
  public static final BytesArg SECONDS = Arg.floating("timeout");

  private Timeouts() {}

  /// The deadline that a call's [#SECONDS] sets.
  public static long deadline(Call call) {
    Bytes word = call.get(SECONDS);
    double millis = Math.ceil(DoubleParser.parse(word) * 1000);
    if (Double.isNaN(millis)) {
      throw new CommandException("timeout is not a float or out of range");
    }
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

  private static CommandException outOfRange() {
    return new CommandException("timeout is out of range");
  }
}
