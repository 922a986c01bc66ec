package dev.larder.engine.sorted;

import static dev.larder.engine.collection.Pops.COUNT;
import static dev.larder.engine.collection.Pops.KEY_COUNT;
import static dev.larder.engine.command.AclCategory.SORTEDSET;
import static dev.larder.engine.command.CommandFlag.BLOCKING;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.Syntax.counted;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.blocking.Timeouts;
import dev.larder.engine.collection.Pops;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.TypeCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Commands that take members from the ends of sorted sets.
final class PopCommands {
  @SuppressWarnings("ImmutableEnumChecker") // An event is a record of immutable parts.
  private enum End {
    MIN("zpopmin"),
    MAX("zpopmax");

    final Event popped;

    End(String event) {
      popped = new Event(event, 'z');
    }
  }

  private static final KeyArg KEY = Arg.key("key", RW, ACCESS, DELETE);

  private static final ChoiceArg<End> FROM = Arg.choice("where", End.class);

  private final SortedSets sets;

  PopCommands(SortedSets sets) {
    this.sets = sets;
  }

  List<Command> all() {
    return List.of(
        pop("ZPOPMIN")
            .summary(
                "Takes the lowest member of a sorted set, or up to a count of them, with their"
                    + " scores.")
            .handler(call -> pop(call, End.MIN)),
        pop("ZPOPMAX").summary("As ZPOPMIN, from the top.").handler(call -> pop(call, End.MAX)),
        popOrBlock("BZPOPMIN")
            .summary(
                "Takes the lowest member of the first sorted set that has one, or waits for one. A"
                    + " time-out of 0 seconds waits for ever.")
            .handler(call -> popOrBlock(call, End.MIN)),
        popOrBlock("BZPOPMAX")
            .summary("As BZPOPMIN, from the top.")
            .handler(call -> popOrBlock(call, End.MAX)),
        popMany("ZMPOP")
            .args(KEY_COUNT, counted(KEY_COUNT, "key", KEY), FROM, Pops.MOST_OPTION)
            .summary(
                "Takes up to a count of members from one end of the first sorted set that has any.")
            .handler(call -> popMany(call, false)),
        popMany("BZMPOP")
            .args(
                Timeouts.SECONDS, KEY_COUNT, counted(KEY_COUNT, "key", KEY), FROM, Pops.MOST_OPTION)
            .flags(BLOCKING)
            .summary("As ZMPOP, but waits for a member. A time-out of 0 seconds waits for ever.")
            .handler(call -> popMany(call, true)));
  }

  private static CommandBuilder pop(String name) {
    return Command.named(name)
        .args(KEY, optional(COUNT))
        .acl(SORTEDSET)
        .flags(WRITE, FAST)
        .brief()
        .since("5.0.0")
        .complexity("O(log members + members taken)");
  }

  private void pop(Call call, End end) {
    long most = call.getOr(COUNT, 1);
    boolean paired = call.has(COUNT) && call.reply().protocol() == 3;
    try (SortedSetEditor editor = sets.edit(call.database(), call.get(KEY))) {
      long count = Math.min(most, editor.set().size());
      call.reply().array(paired ? count : 2 * count);
      take(call, editor, end, count, paired);
    }
  }

  private static CommandBuilder popOrBlock(String name) {
    return Command.named(name)
        .args(repeated(KEY), Timeouts.SECONDS)
        .acl(SORTEDSET)
        .flags(WRITE, BLOCKING, FAST)
        .brief()
        .since("5.0.0")
        .complexity("O(keys + log members)");
  }

  private void popOrBlock(Call call, End end) {
    long deadline = Timeouts.deadline(call);
    Key key = firstKey(call);
    if (key == null) {
      call.blockOrNilArray(KEY, TypeCode.SORTED_SET, deadline);
      return;
    }
    try (SortedSetEditor editor = sets.edit(call.database(), key)) {
      call.reply().array(3);
      call.reply().bulk(key);
      take(call, editor, end, 1, false);
    }
  }

  private static CommandBuilder popMany(String name) {
    return Command.named(name)
        .acl(SORTEDSET)
        .flags(WRITE)
        .brief()
        .since("7.0.0")
        .complexity("O(keys + log members + members taken)");
  }

  private void popMany(Call call, boolean blocking) {
    long most = Pops.most(call, FROM);
    End end = call.get(FROM);
    long deadline = blocking ? Timeouts.deadline(call) : 0;
    Key key = firstKey(call);
    if (key != null) {
      try (SortedSetEditor editor = sets.edit(call.database(), key)) {
        long count = Math.min(most, editor.set().size());
        call.reply().array(2);
        call.reply().bulk(key);
        call.reply().array(count);
        take(call, editor, end, count, true);
      }
    } else if (blocking) {
      call.blockOrNilArray(KEY, TypeCode.SORTED_SET, deadline);
    } else {
      call.reply().nilArray();
    }
  }

  /// The first of the keys that holds a sorted set.
  private static @Nullable Key firstKey(Call call) {
    for (int i = 0; i < call.count(KEY); i++) {
      Key key = call.get(KEY, i);
      if (Entry.requireType(call.database().peek(key), TypeCode.SORTED_SET) != Entry.ABSENT) {
        return key;
      }
    }
    return null;
  }

  private static void take(Call call, SortedSetEditor editor, End end, long count, boolean paired) {
    long size = editor.set().size();
    boolean top = end == End.MAX;
    Scores.writeRun(call.reply(), editor.set(), top ? size - 1 : 0, count, top, true, paired);
    editor.reportingAs(end.popped).removeRange(top ? size - count : 0, count);
  }
}
