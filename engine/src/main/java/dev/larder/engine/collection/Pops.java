package dev.larder.engine.collection;

import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Syntax;
import dev.larder.engine.command.WordCursor;

/// The numbers that the commands which take from lists, sets and sorted sets have in common.
public final class Pops {
  /// How many to take from one key.
  public static final LongArg COUNT =
      Arg.integer("count")
          .between(0, Long.MAX_VALUE)
          .failingWith("value is out of range, must be positive");

  public static final LongArg KEY_COUNT =
      Arg.integer("numkeys")
          .between(1, Long.MAX_VALUE)
          .failingWith("numkeys should be greater than 0");

  /// How many to take from the first of several keys that has any.
  private static final LongArg MOST =
      Arg.integer("count").between(1, Long.MAX_VALUE).failingWith("count should be greater than 0");

  public static final Syntax MOST_OPTION = optional(after("COUNT", MOST));

  private Pops() {}

  /// Reads [#MOST_OPTION]. Redis checks the words after the keys from left to right, which decides
  /// between two errors.
  ///
  /// @param end the choice that comes between the keys and the option
  public static long most(Call call, ChoiceArg<?> end) {
    int firstKey = -call.command().arity() - 2;
    long keys = call.get(KEY_COUNT);
    if (keys >= call.wordCount() - firstKey) {
      throw CommandException.syntax();
    }
    var words = new WordCursor(call, firstKey + (int) keys);
    end.parse(words.next());
    long most = words.take("COUNT", 1) ? words.next(MOST) : 1;
    if (words.hasNext()) {
      throw CommandException.syntax();
    }
    return most;
  }
}
