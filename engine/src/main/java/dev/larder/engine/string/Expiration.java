package dev.larder.engine.string;

import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Syntax;

/// The options by which string commands set a deadline.
final class Expiration {
  static final LongArg SECONDS = Arg.integer("seconds").checkedLate();
  static final LongArg MILLIS = Arg.integer("milliseconds").checkedLate();
  private static final LongArg AT_SECONDS = Arg.unixTime("unix-time-seconds").checkedLate();
  private static final LongArg AT_MILLIS = Arg.unixTime("unix-time-milliseconds").checkedLate();

  private Expiration() {}

  /// `EX`, `PX`, `EXAT`, `PXAT` or `alternative`.
  static Syntax options(Flag alternative) {
    return optional(
        oneOf(
            "expiration",
            after("EX", SECONDS),
            after("PX", MILLIS),
            after("EXAT", AT_SECONDS),
            after("PXAT", AT_MILLIS),
            alternative));
  }

  /// The deadline that the options give, or `otherwise`.
  static long deadline(Call call, long otherwise) {
    if (call.has(SECONDS)) {
      return inSeconds(call);
    }
    if (call.has(MILLIS)) {
      return inMillis(call);
    }
    if (call.has(AT_SECONDS)) {
      return deadline(call, call.get(AT_SECONDS), 1000, 0);
    }
    return call.has(AT_MILLIS) ? deadline(call, call.get(AT_MILLIS), 1, 0) : otherwise;
  }

  static long inSeconds(Call call) {
    return deadline(call, call.get(SECONDS), 1000, call.now());
  }

  static long inMillis(Call call) {
    return deadline(call, call.get(MILLIS), 1, call.now());
  }

  private static long deadline(Call call, long amount, int unitMillis, long base) {
    if (amount <= 0 || amount > (Long.MAX_VALUE - base) / unitMillis) {
      throw CommandException.invalidExpireTime(call.command());
    }
    return base + amount * unitMillis;
  }
}
