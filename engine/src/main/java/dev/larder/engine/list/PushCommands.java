package dev.larder.engine.list;

import static dev.larder.engine.command.AclCategory.LIST;
import static dev.larder.engine.command.CommandFlag.BLOCKING;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.INSERT;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.blocking.Timeouts;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.Wait;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.KeyName;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.store.Bytes;
import dev.larder.store.packed.Element;
import java.util.List;

/// Commands that add elements at the ends of lists.
final class PushCommands {
  private static final KeyArg KEY = Arg.key("key", RW, INSERT);
  private static final BytesArg ELEMENT = Arg.string("element");
  private static final KeyArg SOURCE = Arg.key("source", RW, ACCESS, DELETE);
  private static final KeyArg DESTINATION = Arg.key("destination", RW, INSERT);
  private static final ChoiceArg<End> FROM = Arg.choice("wherefrom", End.class);
  private static final ChoiceArg<End> TO = Arg.choice("whereto", End.class);

  private final ListView list;
  private final ListView source;

  PushCommands(ListView list, ListView source) {
    this.list = list;
    this.source = source;
  }

  List<Command> all() {
    return List.of(
        push("LPUSH", "1.0.0")
            .summary("Adds each element in turn at the left of a list, and gives the new length.")
            .handler(call -> push(call, End.LEFT, true)),
        push("RPUSH", "1.0.0")
            .summary("Adds each element in turn at the right of a list, and gives the new length.")
            .handler(call -> push(call, End.RIGHT, true)),
        push("LPUSHX", "2.2.0")
            .summary("As LPUSH, but only to a list that exists.")
            .handler(call -> push(call, End.LEFT, false)),
        push("RPUSHX", "2.2.0")
            .summary("As RPUSH, but only to a list that exists.")
            .handler(call -> push(call, End.RIGHT, false)),
        move("LMOVE", "6.2.0")
            .args(SOURCE, DESTINATION, FROM, TO)
            .summary(
                "Moves an element from an end of one list to an end of another, or of the same, and"
                    + " gives it.")
            .handler(call -> moveOrNil(call, call.get(FROM), call.get(TO))),
        move("RPOPLPUSH", "1.2.0")
            .args(SOURCE, DESTINATION)
            .summary("As LMOVE, from the right to the left.")
            .handler(call -> moveOrNil(call, End.RIGHT, End.LEFT)),
        move("BLMOVE", "6.2.0")
            .args(SOURCE, DESTINATION, FROM, TO, Timeouts.SECONDS)
            .flags(BLOCKING)
            .summary("As LMOVE, but waits for an element. A time-out of 0 seconds waits for ever.")
            .handler(call -> moveOrBlock(call, call.get(FROM), call.get(TO))),
        move("BRPOPLPUSH", "2.2.0")
            .args(SOURCE, DESTINATION, Timeouts.SECONDS)
            .flags(BLOCKING)
            .summary("As BLMOVE, from the right to the left.")
            .handler(call -> moveOrBlock(call, End.RIGHT, End.LEFT)));
  }

  private static CommandBuilder push(String name, String since) {
    return Command.named(name)
        .args(KEY, repeated(ELEMENT))
        .acl(LIST)
        .flags(WRITE, DENY_OOM, FAST)
        .since(since)
        .complexity("O(1) for each element")
        .brief();
  }

  private void push(Call call, End end, boolean creating) {
    Key key = call.get(KEY);
    int count = call.count(ELEMENT);
    if (!list.findToChange(call.values(), key)) {
      if (!creating) {
        call.reply().integer(0);
        return;
      }
      long bytes = 0;
      for (int i = 0; i < count; i++) {
        bytes += Element.bytesFor(call.get(ELEMENT, i));
      }
      list.create(call.values(), key, bytes);
    }
    int pushed = 0;
    try {
      for (; pushed < count; pushed++) {
        list.push(end, call.get(ELEMENT, pushed));
      }
    } finally {
      if (pushed == 0) {
        list.abandonIfEmpty();
      } else {
        call.markApplied(ELEMENT, pushed - 1);
        list.changed(end.pushed());
      }
    }
    call.reply().integer(list.size());
  }

  private static CommandBuilder move(String name, String since) {
    return Command.named(name).acl(LIST).flags(WRITE, DENY_OOM).since(since).complexity("O(1)");
  }

  private void moveOrNil(Call call, End from, End to) {
    if (!tryMove(call, from, to)) {
      call.reply().nil();
    }
  }

  private void moveOrBlock(Call call, End from, End to) {
    long deadline = Timeouts.deadline(call);
    if (tryMove(call, from, to)) {
      return;
    }
    if (call.mayBlock()) {
      List<String> request = call.words();
      KeyName key = KeyName.of(call.session().database, call.get(SOURCE));
      call.block(new Wait(List.of(key), TypeCode.LIST, deadline, false, request));
    } else {
      call.reply().nil();
    }
  }

  private boolean tryMove(Call call, End from, End to) {
    if (!source.findToChange(call.values(), call.get(SOURCE))) {
      return false;
    }
    Key destination = call.get(DESTINATION);
    ListView target = destination.contentEquals(call.get(SOURCE)) ? source : list;
    Bytes text = Element.copyText(source.cursor(from).next(), call.scratch());
    if (target.equals(list) && !list.findToChange(call.values(), destination)) {
      list.create(call.values(), destination, Element.bytesFor(text));
    }
    // Pushing comes first, since only that can fail.
    try {
      target.push(to, text);
    } finally {
      target.abandonIfEmpty();
    }
    target.changed(to.pushed());
    source.drop(from, 1);
    source.changed(from.popped());
    call.reply().bulk(text);
    return true;
  }
}
