package dev.larder.engine.stream;

import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Syntax;
import dev.larder.engine.command.WordCursor;
import dev.larder.engine.settings.EngineSettings;
import org.jspecify.annotations.Nullable;

/// Reads the options by which `XADD` and `XTRIM` trim a stream.
final class TrimOptions {
  private static final LongArg LENGTH =
      Arg.integer("threshold").between(0, Long.MAX_VALUE, "The MAXLEN argument must be >= 0.");
  private static final LongArg LIMIT =
      Arg.integer("count").between(0, Long.MAX_VALUE, "The LIMIT argument must be >= 0.");

  static final Syntax SYNTAX =
      Syntax.sequence(
          "trim",
          oneOf("strategy", Arg.flag("MAXLEN"), Arg.flag("MINID")),
          optional(oneOf("operator", Arg.flag("="), Arg.flag("~"))),
          LENGTH,
          optional(after("LIMIT", LIMIT)));

  private static final long NOT_GIVEN = -1;
  private static final int USUAL_LIMIT_BLOCKS = 100;

  private boolean given;
  private boolean approximate;
  private long keptLength;
  private @Nullable StreamId keptId;
  private long limit = NOT_GIVEN;

  /// Takes the next option if it is one of these, and tells whether it was.
  boolean take(WordCursor words) {
    if (words.take("LIMIT", 1)) {
      limit = words.next(LIMIT);
      return true;
    }
    boolean byLength = words.take("MAXLEN", 1);
    if (!byLength && !words.take("MINID", 1)) {
      return false;
    }
    if (given) {
      throw new CommandException(
          "syntax error, MAXLEN and MINID options at the same time are not compatible");
    }
    given = true;
    approximate = words.take("~", 1);
    if (!approximate) {
      words.take("=", 1);
    }
    if (byLength) {
      keptLength = words.next(LENGTH);
    } else {
      keptId = Ids.exact(words.next());
    }
    return true;
  }

  /// What the options ask for, or null if nothing.
  @Nullable Trim finish(EngineSettings settings, boolean required) {
    if (!given && limit > 0) {
      throw new CommandException(
          "syntax error, LIMIT cannot be used without specifying a trimming strategy");
    }
    if (!given && required) {
      throw new CommandException("syntax error, XTRIM must be called with a trimming strategy");
    }
    if (!approximate && limit != NOT_GIVEN) {
      throw new CommandException("syntax error, LIMIT cannot be used without the special ~ option");
    }
    if (approximate && limit == NOT_GIVEN) {
      limit =
          USUAL_LIMIT_BLOCKS
              * (settings.streamNodeMaxEntries == 0
                  ? 100
                  : Math.min(settings.streamNodeMaxEntries, 10_000));
    }
    return given
        ? new Trim(keptLength, keptId, approximate, limit > 0 ? limit : Long.MAX_VALUE)
        : null;
  }
}
