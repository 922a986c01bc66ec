package dev.larder.engine.sorted;

import static dev.larder.engine.command.AclCategory.SORTEDSET;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.sorted.Range.Kind;
import java.util.List;
import java.util.Locale;

/// Commands that remove members by name or by range.
final class RemoveCommands {
  private static final Event ZREM = new Event("zrem", 'z');

  private static final KeyArg KEY = Arg.key("key", RW, DELETE);
  private static final BytesArg MEMBER = Arg.string("member");
  private static final BytesArg MIN = Arg.string("min");
  private static final BytesArg MAX = Arg.string("max");

  private final SortedSets sets;
  private final Range range = new Range();

  RemoveCommands(SortedSets sets) {
    this.sets = sets;
  }

  List<Command> all() {
    return List.of(
        Command.named("ZREM")
            .args(KEY, repeated(MEMBER))
            .acl(SORTEDSET)
            .flags(WRITE, FAST)
            .brief()
            .changesOnly(MEMBER)
            .since("1.2.0")
            .complexity("O(log members) for each member")
            .summary("Removes members from a sorted set, and counts those that were there.")
            .handler(this::remove),
        removing(
            "ZREMRANGEBYRANK",
            Kind.RANK,
            Arg.integer("start"),
            Arg.integer("stop"),
            "2.0.0",
            "Removes the members of a sorted set between two ranks. Negative ones count from the"
                + " top."),
        removing(
            "ZREMRANGEBYSCORE",
            Kind.SCORE,
            MIN,
            MAX,
            "1.2.0",
            "Removes the members of a sorted set between two scores."),
        removing(
            "ZREMRANGEBYLEX",
            Kind.NAME,
            MIN,
            MAX,
            "2.8.9",
            "Removes the members between two names, from a sorted set whose scores are equal."));
  }

  private void remove(Call call) {
    long removed = 0;
    try (SortedSetEditor editor = sets.edit(call.database(), call.get(KEY)).reportingAs(ZREM)) {
      for (int i = 0, count = call.count(MEMBER); i < count; i++) {
        long member = editor.set().find(call.get(MEMBER, i));
        if (member != SortedSet.NONE) {
          editor.remove(member);
          removed++;
        }
      }
    }
    call.reply().integer(removed);
  }

  private Command removing(
      String name, Kind kind, Arg start, Arg stop, String since, String summary) {
    var event = new Event(name.toLowerCase(Locale.ROOT), 'z');
    return Command.named(name)
        .args(KEY, start, stop)
        .acl(SORTEDSET)
        .flags(WRITE)
        .since(since)
        .complexity("O(log members + members removed)")
        .summary(summary)
        .handler(call -> removeRange(call, kind, event));
  }

  private void removeRange(Call call, Kind kind, Event event) {
    range.parse(kind, call.word(2), call.word(3), false);
    try (SortedSetEditor editor = sets.edit(call.database(), call.get(KEY)).reportingAs(event)) {
      range.locate(editor.set());
      editor.removeRange(range.first(), range.count());
    }
    call.reply().integer(range.count());
  }
}
