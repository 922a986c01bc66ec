package dev.larder.engine.list;

import static dev.larder.engine.command.AclCategory.LIST;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Event;
import java.util.List;

/// Commands that reach a list's elements by their indexes. A negative index counts from the right.
final class IndexCommands {
  private static final Event SET = new Event("lset", 'l');
  private static final Event TRIMMED = new Event("ltrim", 'l');

  private static final KeyArg MEASURED = Arg.key("key", RO);
  private static final KeyArg READ = Arg.key("key", RO, ACCESS);
  private static final KeyArg UPDATED = Arg.key("key", RW, UPDATE);
  private static final KeyArg CUT = Arg.key("key", RW, DELETE);
  private static final LongArg INDEX = Arg.integer("index");
  private static final LongArg START = Arg.integer("start");
  private static final LongArg STOP = Arg.integer("stop");
  private static final BytesArg ELEMENT = Arg.string("element");

  private final ListView list;

  IndexCommands(ListView list) {
    this.list = list;
  }

  List<Command> all() {
    return List.of(
        named("LLEN")
            .args(MEASURED)
            .flags(READ_ONLY, FAST)
            .complexity("O(1)")
            .summary("Gives the length of a list.")
            .handler(
                call ->
                    call.reply()
                        .integer(list.read(call.values(), call.get(MEASURED)) ? list.size() : 0)),
        named("LINDEX")
            .brief()
            .args(READ, INDEX)
            .flags(READ_ONLY)
            .complexity("O(distance from the nearer end)")
            .summary("Gives the element at an index. 0 is the leftmost, and -1 the rightmost.")
            .handler(this::get),
        named("LSET")
            .brief()
            .args(UPDATED, INDEX, ELEMENT)
            .flags(WRITE, DENY_OOM)
            .complexity("O(distance from the nearer end)")
            .summary("Replaces the element at an index.")
            .handler(this::set),
        named("LRANGE")
            .brief()
            .args(READ, START, STOP)
            .flags(READ_ONLY)
            .complexity("O(distance from the nearer end + elements given)")
            .summary("Gives the elements from one index through another.")
            .handler(this::range),
        named("LTRIM")
            .brief()
            .args(CUT, START, STOP)
            .flags(WRITE)
            .complexity("O(elements removed)")
            .summary("Keeps only the elements from one index through another.")
            .handler(this::trim));
  }

  private static CommandBuilder named(String name) {
    return Command.named(name).acl(LIST).since("1.0.0");
  }

  private void get(Call call) {
    long index = list.read(call.values(), call.get(READ)) ? existing(call.get(INDEX)) : -1;
    if (index < 0) {
      call.reply().nil();
    } else {
      list.cursor(index, End.LEFT).replyWithNext(call.reply());
    }
  }

  private void set(Call call) {
    if (!list.findToChange(call.values(), call.get(UPDATED))) {
      throw new CommandException("no such key");
    }
    long index = existing(call.get(INDEX));
    if (index < 0) {
      throw new CommandException("index out of range");
    }
    list.set(index, call.get(ELEMENT));
    list.changed(SET);
    call.reply().ok();
  }

  private void range(Call call) {
    long start = call.get(START);
    long stop = call.get(STOP);
    long count = list.read(call.values(), call.get(READ)) ? count(start, stop) : 0;
    call.reply().array(count);
    if (count > 0) {
      ListCursor cursor = list.cursor(first(start), End.LEFT);
      for (long i = 0; i < count; i++) {
        cursor.replyWithNext(call.reply());
      }
    }
  }

  private void trim(Call call) {
    long start = call.get(START);
    long stop = call.get(STOP);
    if (list.findToChange(call.values(), call.get(CUT))) {
      long kept = count(start, stop);
      call.addOtherBytes(list.size() - kept);
      list.drop(End.LEFT, kept == 0 ? 0 : first(start));
      list.drop(End.RIGHT, list.size() - kept);
      list.changed(TRIMMED);
    }
    call.reply().ok();
  }

  /// An index counted from the left; negative if the list has no such element.
  private long existing(long index) {
    return index >= list.size() ? -1 : fromLeft(index);
  }

  private long first(long start) {
    return Math.max(0, fromLeft(start));
  }

  private long count(long start, long stop) {
    long last = Math.min(fromLeft(stop), list.size() - 1);
    return last < first(start) ? 0 : last - first(start) + 1;
  }

  private long fromLeft(long index) {
    return index < 0 ? index + list.size() : index;
  }
}
