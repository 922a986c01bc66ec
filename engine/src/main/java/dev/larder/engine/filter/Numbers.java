package dev.larder.engine.filter;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.LongArg;
import dev.larder.store.Decimal;
import java.util.Locale;

/// Reads the numbers of filter commands, whose errors are given whole.
final class Numbers {
  private Numbers() {}

  /// An argument that is checked only by the methods here.
  static LongArg named(String name) {
    return Arg.integer(name).checkedLate();
  }

  static long read(Call call, LongArg arg, String error) {
    long value = Decimal.parse(call.text(arg));
    if (!Decimal.isValid(value, call.text(arg))) {
      throw CommandException.verbatim(error);
    }
    return value;
  }

  /// An option's value, or `fallback` if it was not given.
  static int option(Call call, LongArg arg, int fallback, int least, int most, String error) {
    return call.has(arg) ? within(read(call, arg, error), least, most, error) : fallback;
  }

  /// @param error may have a `%d` for `least`, and then one for `most`
  static int within(long value, int least, int most, String error) {
    if (value < least || value > most) {
      throw CommandException.verbatim(String.format(Locale.ROOT, error, least, most));
    }
    return (int) value;
  }
}
