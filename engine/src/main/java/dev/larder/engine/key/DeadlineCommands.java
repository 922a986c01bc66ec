package dev.larder.engine.key;

import static dev.larder.engine.command.AclCategory.KEYSPACE;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import java.util.List;

/// Commands that set, clear and report a key's deadline.
public final class DeadlineCommands {
  private static final int SECOND = 1000;
  private static final int MILLISECOND = 1;

  private static final KeyArg CHANGED = Arg.key("key", RW, UPDATE);
  private static final Flag NX = Arg.flag("NX");
  private static final Flag XX = Arg.flag("XX");
  private static final Flag GT = Arg.flag("GT");
  private static final Flag LT = Arg.flag("LT");

  private static final LongArg SECONDS = Arg.integer("seconds");
  private static final Command EXPIRE =
      setter("EXPIRE", SECONDS)
          .since("1.0.0")
          .summary("Makes a key expire after some seconds.")
          .handler(call -> expire(call, SECONDS, SECOND, call.now()));

  private static final LongArg MILLIS = Arg.integer("milliseconds");
  private static final Command PEXPIRE =
      setter("PEXPIRE", MILLIS)
          .since("2.6.0")
          .summary("Makes a key expire after some milliseconds.")
          .handler(call -> expire(call, MILLIS, MILLISECOND, call.now()));

  private static final LongArg AT_SECONDS = Arg.unixTime("unix-time-seconds");
  private static final Command EXPIREAT =
      setter("EXPIREAT", AT_SECONDS)
          .since("1.2.0")
          .summary("Makes a key expire at a Unix time in seconds.")
          .handler(call -> expire(call, AT_SECONDS, SECOND, 0));

  private static final LongArg AT_MILLIS = Arg.unixTime("unix-time-milliseconds");
  private static final Command PEXPIREAT =
      setter("PEXPIREAT", AT_MILLIS)
          .since("2.6.0")
          .summary("Makes a key expire at a Unix time in milliseconds.")
          .handler(call -> expire(call, AT_MILLIS, MILLISECOND, 0));

  private static CommandBuilder setter(String name, LongArg time) {
    return Command.named(name)
        .args(CHANGED, time, optional(NX), optional(XX), optional(GT), optional(LT))
        .onMismatch((call, word) -> new CommandException("Unsupported option " + call.word(word)))
        .acl(KEYSPACE)
        .flags(WRITE, FAST)
        .replayedAsChanges()
        .complexity("O(1)");
  }

  private static void expire(Call call, LongArg time, int unitMillis, long base) {
    if (call.has(NX) && (call.has(XX) || call.has(GT) || call.has(LT))) {
      throw new CommandException("NX and XX, GT or LT options at the same time are not compatible");
    }
    if (call.has(GT) && call.has(LT)) {
      throw new CommandException("GT and LT options at the same time are not compatible");
    }
    long amount = call.get(time);
    if (amount > (Long.MAX_VALUE - base) / unitMillis || amount < Long.MIN_VALUE / unitMillis) {
      throw CommandException.invalidExpireTime(call.command());
    }
    long deadline = Math.max(0, base + amount * unitMillis);
    long entry = call.database().find(call.get(CHANGED));
    boolean applies =
        entry != Entry.ABSENT && conditionHolds(call, Entry.deadline(entry), deadline);
    if (applies) {
      call.database().setDeadline(call.get(CHANGED), deadline);
    }
    call.reply().integer(applies);
  }

  /// No deadline counts as later than any.
  private static boolean conditionHolds(Call call, long current, long proposed) {
    if (current == Deadline.NONE) {
      return !call.has(XX) && !call.has(GT);
    }
    return !call.has(NX)
        && (!call.has(GT) || proposed > current)
        && (!call.has(LT) || proposed < current);
  }

  private static final Command PERSIST =
      Command.named("PERSIST")
          .args(CHANGED)
          .acl(KEYSPACE)
          .flags(WRITE, FAST)
          .since("2.2.0")
          .complexity("O(1)")
          .summary("Clears a key's deadline.")
          .handler(DeadlineCommands::persist);

  private static void persist(Call call) {
    long entry = call.database().find(call.get(CHANGED));
    boolean applies = entry != Entry.ABSENT && Entry.deadline(entry) != Deadline.NONE;
    if (applies) {
      call.database().setDeadline(call.get(CHANGED), Deadline.NONE);
    }
    call.reply().integer(applies);
  }

  private static final KeyArg KEY = Arg.key("key", RO, ACCESS);
  private static final Command TTL =
      getter("TTL")
          .since("1.0.0")
          .summary(
              "Gives the seconds that a key has left; -1 if it has no deadline, -2 if it is"
                  + " missing.")
          .handler(call -> report(call, SECOND, call.now()));

  private static final Command PTTL =
      getter("PTTL")
          .since("2.6.0")
          .summary("As TTL, in milliseconds.")
          .handler(call -> report(call, MILLISECOND, call.now()));

  private static final Command EXPIRETIME =
      getter("EXPIRETIME")
          .since("7.0.0")
          .summary(
              "Gives a key's deadline in Unix seconds; -1 if it has none, -2 if it is missing.")
          .handler(call -> report(call, SECOND, 0));

  private static final Command PEXPIRETIME =
      getter("PEXPIRETIME")
          .since("7.0.0")
          .summary("As EXPIRETIME, in milliseconds.")
          .handler(call -> report(call, MILLISECOND, 0));

  private static CommandBuilder getter(String name) {
    return Command.named(name).args(KEY).acl(KEYSPACE).flags(READ_ONLY, FAST).complexity("O(1)");
  }

  private static void report(Call call, int unitMillis, long base) {
    long entry = call.database().inspect(call.get(KEY));
    if (entry == Entry.ABSENT) {
      call.reply().integer(-2);
    } else if (Entry.deadline(entry) == Deadline.NONE) {
      call.reply().integer(-1);
    } else {
      long millis = Math.max(0, Entry.deadline(entry) - base);
      call.reply().integer(Long.divideUnsigned(millis + unitMillis / 2, unitMillis));
    }
  }

  public static final List<Command> ALL =
      List.of(EXPIRE, PEXPIRE, EXPIREAT, PEXPIREAT, PERSIST, TTL, PTTL, EXPIRETIME, PEXPIRETIME);

  private DeadlineCommands() {}
}
