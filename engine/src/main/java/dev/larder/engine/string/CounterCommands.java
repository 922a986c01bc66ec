package dev.larder.engine.string;

import static dev.larder.engine.command.AclCategory.STRING;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.store.Bytes;
import java.math.BigDecimal;
import java.util.List;

/// Commands that treat a string as a number. A missing key counts as zero, and a deadline is kept.
public final class CounterCommands {
  private static final KeyArg COUNTER = Arg.key("key", RW, ACCESS, UPDATE);

  private static final Command INCR =
      Command.named("INCR")
          .args(COUNTER)
          .acl(STRING)
          .flags(WRITE, DENY_OOM, FAST)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Adds one to the integer held at a key.")
          .handler(call -> add(call, 1));

  private static final Command DECR =
      Command.named("DECR")
          .args(COUNTER)
          .acl(STRING)
          .flags(WRITE, DENY_OOM, FAST)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Takes one from the integer held at a key.")
          .handler(call -> add(call, -1));

  private static final LongArg INCREMENT = Arg.integer("increment");
  private static final Command INCRBY =
      Command.named("INCRBY")
          .args(COUNTER, INCREMENT)
          .acl(STRING)
          .flags(WRITE, DENY_OOM, FAST)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Adds to the integer held at a key.")
          .handler(call -> add(call, call.get(INCREMENT)));

  private static final LongArg DECREMENT =
      Arg.integer("decrement").between(-Long.MAX_VALUE, Long.MAX_VALUE, "decrement would overflow");
  private static final Command DECRBY =
      Command.named("DECRBY")
          .args(COUNTER, DECREMENT)
          .acl(STRING)
          .flags(WRITE, DENY_OOM, FAST)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Subtracts from the integer held at a key.")
          .handler(call -> add(call, -call.get(DECREMENT)));

  private static void add(Call call, long increment) {
    Key key = call.get(COUNTER);
    long value = Counters.parseInteger(call.strings().find(key), CommandException.NOT_AN_INTEGER);
    long sum = Counters.addOrReject(value, increment);
    call.strings()
        .update(key, call.scratch().appendDecimal(sum).bytes(), Deadline.KEEP, Event.INCRBY);
    call.reply().integer(sum);
  }

  private static final String NOT_A_FLOAT = "value is not a valid float";
  private static final BytesArg FRACTION = Arg.floating("increment");
  private static final Command INCRBYFLOAT =
      Command.named("INCRBYFLOAT")
          .args(COUNTER, FRACTION)
          .acl(STRING)
          .flags(WRITE, DENY_OOM, FAST)
          .replayedAsChanges()
          .since("2.6.0")
          .complexity("O(1)")
          .summary("Adds to the number held at a key, keeping up to 17 decimals.")
          .handler(CounterCommands::incrByFloat);

  private static void incrByFloat(Call call) {
    Key key = call.get(COUNTER);
    Bytes old = call.strings().find(key);
    BigDecimal value = old == null ? BigDecimal.ZERO : Counters.parseFloat(old, NOT_A_FLOAT);
    String sum = Counters.addFloats(value, Counters.parseFloat(call.get(FRACTION), NOT_A_FLOAT));
    call.strings()
        .update(
            key,
            call.scratch().append(sum.getBytes(ISO_8859_1)).bytes(),
            Deadline.KEEP,
            Event.INCRBYFLOAT);
    call.reply().bulk(sum);
  }

  public static final List<Command> ALL = List.of(INCR, DECR, INCRBY, DECRBY, INCRBYFLOAT);

  private CounterCommands() {}
}
