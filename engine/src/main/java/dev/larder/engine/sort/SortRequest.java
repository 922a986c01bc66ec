package dev.larder.engine.sort;

import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Syntax;
import dev.larder.engine.command.WordCursor;
import dev.larder.engine.keyspace.Slots;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The options of `SORT`.
final class SortRequest {
  private static final LongArg OFFSET = Arg.integer("offset");
  private static final LongArg COUNT = Arg.integer("count");
  private static final int AFTER_KEY = 2;

  static final int NO_DESTINATION = 0;

  final List<Lookup> gets = new ArrayList<>();
  @Nullable Lookup by;

  /// False after a `BY` that is the same for every element.
  boolean ordered = true;

  boolean descending;
  boolean alphabetic;
  long offset;
  long count = -1;
  int destinationWord = NO_DESTINATION;

  SortRequest(Call call, boolean mayStore, Predicate<Call> mayReadAnyKey) {
    for (var words = new WordCursor(call, AFTER_KEY); words.hasNext(); ) {
      if (words.take("ASC", 0)) {
        descending = false;
      } else if (words.take("DESC", 0)) {
        descending = true;
      } else if (words.take("ALPHA", 0)) {
        alphabetic = true;
      } else if (words.take("LIMIT", 2)) {
        offset = Math.max(0, words.next(OFFSET));
        count = words.next(COUNT);
      } else if (mayStore && words.take("STORE", 1)) {
        destinationWord = words.position();
        words.next();
      } else if (words.take("BY", 1)) {
        by = new Lookup(words.next().text());
        ordered &= by.hasStar();
        requireSlotOfKey(call, by, "BY");
        if (by.hasStar() && !mayReadAnyKey.test(call)) {
          throw denied("BY");
        }
      } else if (words.take("GET", 1)) {
        gets.add(new Lookup(words.next().text()));
        requireSlotOfKey(call, gets.getLast(), "GET");
        if (!mayReadAnyKey.test(call)) {
          throw denied("GET");
        }
      } else {
        throw CommandException.syntax();
      }
    }
  }

  private static void requireSlotOfKey(Call call, Lookup lookup, String option) {
    if (call.settings().clustered && lookup.hasStar() && !lookup.staysIn(Slots.of(call.word(1)))) {
      throw new CommandException(
          option
              + " option of SORT denied in Cluster mode when keys formed by the pattern may be in"
              + " different slots.");
    }
  }

  private static CommandException denied(String option) {
    return new CommandException(
        option + " option of SORT denied due to insufficient ACL permissions.");
  }

  static Syntax syntax(Syntax... more) {
    Stream<Syntax> usual =
        Stream.of(
            optional(after("BY", Arg.pattern("by-pattern"))),
            optional(after("LIMIT", OFFSET, COUNT)),
            Syntax.operations("get", Syntax.operation("GET", Arg.pattern("get-pattern"))),
            optional(oneOf("order", Arg.flag("ASC"), Arg.flag("DESC"))),
            optional(Arg.flag("ALPHA")));
    return new Syntax.Sequence("options", Stream.concat(usual, Stream.of(more)).toList());
  }

  boolean walksBackwards() {
    return !ordered && descending;
  }

  /// Only elements that keep their order can be left out before they are read.
  int firstCollected(long size) {
    return ordered ? 0 : from(size);
  }

  int endOfCollected(long size) {
    return ordered ? Math.toIntExact(size) : to(size);
  }

  /// The first of `size` elements that `LIMIT` keeps.
  int from(long size) {
    return Math.toIntExact(Math.min(offset, size));
  }

  int to(long size) {
    return Math.toIntExact(count < 0 ? size : from(size) + Math.min(count, size - from(size)));
  }
}
