package dev.larder.engine.list;

import static dev.larder.engine.collection.Pops.COUNT;
import static dev.larder.engine.collection.Pops.KEY_COUNT;
import static dev.larder.engine.command.AclCategory.LIST;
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
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.TypeCode;
import java.util.List;

/// Commands that take elements from the ends of lists.
final class PopCommands {
  private static final KeyArg KEY = Arg.key("key", RW, ACCESS, DELETE);
  private static final ChoiceArg<End> FROM = Arg.choice("where", End.class);

  private final ListView list;

  PopCommands(ListView list) {
    this.list = list;
  }

  List<Command> all() {
    return List.of(
        pop("LPOP")
            .summary("Takes an element, or up to a count of them, from the left of a list.")
            .handler(call -> pop(call, End.LEFT)),
        pop("RPOP")
            .summary("Takes an element, or up to a count of them, from the right of a list.")
            .handler(call -> pop(call, End.RIGHT)),
        popOrBlock("BLPOP")
            .summary(
                "Takes the left element of the first list that has one, or waits for one. A"
                    + " time-out of 0 seconds waits for ever.")
            .handler(call -> popOrBlock(call, End.LEFT)),
        popOrBlock("BRPOP")
            .summary("As BLPOP, from the right.")
            .handler(call -> popOrBlock(call, End.RIGHT)),
        popMany("LMPOP")
            .args(KEY_COUNT, counted(KEY_COUNT, "key", KEY), FROM, Pops.MOST_OPTION)
            .summary("Takes up to a count of elements from one end of the first list that has any.")
            .handler(call -> popMany(call, false)),
        popMany("BLMPOP")
            .args(
                Timeouts.SECONDS, KEY_COUNT, counted(KEY_COUNT, "key", KEY), FROM, Pops.MOST_OPTION)
            .flags(BLOCKING)
            .summary("As LMPOP, but waits for an element. A time-out of 0 seconds waits for ever.")
            .handler(call -> popMany(call, true)));
  }

  private static CommandBuilder pop(String name) {
    return Command.named(name)
        .args(KEY, optional(COUNT))
        .onMismatch(Command.Mismatch.WRONG_ARITY)
        .acl(LIST)
        .flags(WRITE, FAST)
        .since("1.0.0")
        .complexity("O(1) for each element")
        .brief();
  }

  private void pop(Call call, End end) {
    boolean counted = call.has(COUNT);
    long count = counted ? call.get(COUNT) : 1;
    if (!list.findToChange(call.values(), call.get(KEY))) {
      if (counted) {
        call.reply().nilArray();
      } else {
        call.reply().nil();
      }
    } else if (counted) {
      takeAsArray(call, end, count);
    } else {
      take(call, end, 1);
    }
  }

  private static CommandBuilder popOrBlock(String name) {
    return Command.named(name)
        .args(repeated(KEY), Timeouts.SECONDS)
        .acl(LIST)
        .flags(WRITE, BLOCKING)
        .since("2.0.0")
        .complexity("O(keys)")
        .brief();
  }

  private void popOrBlock(Call call, End end) {
    long deadline = Timeouts.deadline(call);
    if (replyWithFirstKey(call)) {
      take(call, end, 1);
    } else {
      call.blockOrNilArray(KEY, TypeCode.LIST, deadline);
    }
  }

  private static CommandBuilder popMany(String name) {
    return Command.named(name)
        .acl(LIST)
        .flags(WRITE)
        .since("7.0.0")
        .complexity("O(keys + elements taken)")
        .brief();
  }

  private void popMany(Call call, boolean blocking) {
    long most = Pops.most(call, FROM);
    End end = call.get(FROM);
    long deadline = blocking ? Timeouts.deadline(call) : 0;
    if (replyWithFirstKey(call)) {
      takeAsArray(call, end, most);
    } else if (blocking) {
      call.blockOrNilArray(KEY, TypeCode.LIST, deadline);
    } else {
      call.reply().nilArray();
    }
  }

  /// Views the first of the keys that holds a list, and starts a pair with its name.
  private boolean replyWithFirstKey(Call call) {
    for (int i = 0; i < call.count(KEY); i++) {
      Key key = call.get(KEY, i);
      if (list.findToChange(call.values(), key)) {
        call.reply().array(2);
        call.reply().bulk(key);
        return true;
      }
    }
    return false;
  }

  private void takeAsArray(Call call, End end, long most) {
    long count = Math.min(most, list.size());
    call.reply().array(count);
    if (count > 0) {
      take(call, end, count);
    }
  }

  private void take(Call call, End end, long count) {
    ListCursor cursor = list.cursor(end);
    for (long i = 0; i < count; i++) {
      cursor.replyWithNext(call.reply());
    }
    list.drop(end, count);
    list.changed(end.popped());
  }
}
