package dev.larder.engine.stream;

import static dev.larder.engine.command.AclCategory.STREAM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import java.util.List;

/// Commands that read a stream by its ids.
final class RangeCommands {
  private static final KeyArg MEASURED = Arg.key("key", RO);
  private static final KeyArg KEY = Arg.key("key", RO, ACCESS);
  private static final BytesArg START = Arg.string("start-id");
  private static final BytesArg END = Arg.string("end-id");
  private static final LongArg COUNT = Arg.integer("count");

  private final StreamView stream;

  RangeCommands(StreamView stream) {
    this.stream = stream;
  }

  List<Command> all() {
    return List.of(
        Command.named("XLEN")
            .args(MEASURED)
            .acl(STREAM)
            .flags(READ_ONLY, FAST)
            .since("5.0.0")
            .complexity("O(1)")
            .summary("Gives the number of entries in a stream.")
            .handler(
                call ->
                    call.reply()
                        .integer(
                            stream.read(call.values(), call.get(MEASURED)) ? stream.length() : 0)),
        range("XRANGE", START, END)
            .summary(
                "Gives the entries from one id through another. The ends are - and +, and ( before"
                    + " an id leaves it out.")
            .handler(call -> range(call, false)),
        range("XREVRANGE", END, START)
            .summary("As XRANGE, newest first.")
            .handler(call -> range(call, true)));
  }

  private static CommandBuilder range(String name, BytesArg from, BytesArg to) {
    return Command.named(name)
        .looksInside()
        .args(KEY, from, to, optional(after("COUNT", COUNT)))
        .acl(STREAM)
        .flags(READ_ONLY)
        .since("5.0.0")
        .complexity("O(log N + entries given)")
        .brief();
  }

  private void range(Call call, boolean backwards) {
    StreamId start = Ids.start(call.get(START));
    StreamId end = Ids.end(call.get(END));
    long most = call.getOr(COUNT, Long.MAX_VALUE);
    if (!stream.read(call.values(), call.get(KEY))) {
      call.reply().array(0);
    } else if (most <= 0) {
      call.reply().nilArray();
    } else {
      stream.cursor.replyWithRange(call, start, end, most, backwards, call.reply());
    }
  }
}
