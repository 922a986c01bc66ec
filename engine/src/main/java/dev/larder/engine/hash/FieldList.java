package dev.larder.engine.hash;

import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.counted;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Syntax;

/// The `FIELDS numfields field ...` that ends a request. A field may be spelt like an option, and
/// Redis has its own error for each way of getting this wrong, so it is read by position.
final class FieldList {
  static final String KEYWORD = "FIELDS";
  static final LongArg COUNT =
      Arg.integer("numfields")
          .between(1, Long.MAX_VALUE)
          .failingWith("Number of fields must be a positive integer");
  static final BytesArg FIELD = Arg.string("field");

  static final Syntax HEAD = after(KEYWORD, COUNT);
  static final Syntax NAMES = counted(COUNT, "field", FIELD);

  private FieldList() {}

  /// Checks the list whose keyword should be at `word`, and returns the word of its first field.
  static int check(Call call, int word, LongArg count) {
    if (word + 1 >= call.wordCount()) {
      throw CommandException.wrongArity(call.command());
    }
    if (!call.word(word).is(KEYWORD)) {
      throw new CommandException(
          "Mandatory argument FIELDS is missing or not at the right position");
    }
    int first = word + 2;
    if (count.parse(call.word(word + 1)) != call.wordCount() - first) {
      throw new CommandException("The `numfields` parameter must match the number of arguments");
    }
    return first;
  }
}
