package dev.larder.engine.hash;

import static dev.larder.engine.command.AclCategory.HASH;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Syntax;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.store.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Commands that set, clear and report the deadlines of fields. Each gives a number for each field.
final class FieldDeadlineCommands {
  private static final int NO_FIELD = -2;
  private static final int NO_DEADLINE = -1;
  private static final int REFUSED = 0;
  private static final int CHANGED = 1;
  private static final int REMOVED = 2;

  private static final KeyArg KEY = Arg.key("key", RW, UPDATE);
  private static final KeyArg READ = Arg.key("key", RO, ACCESS);
  private static final LongArg SETTER_COUNT =
      FieldList.COUNT.failingWith("Parameter `numFields` should be greater than 0");

  /// No deadline counts as later than any.
  private enum Condition {
    NX,
    XX,
    GT,
    LT;

    static final List<Condition> ALL = List.of(values());

    static @Nullable Condition named(Bytes word) {
      for (int i = 0; i < ALL.size(); i++) {
        if (word.is(ALL.get(i).name())) {
          return ALL.get(i);
        }
      }
      return null;
    }

    boolean holds(long current, long proposed) {
      return switch (this) {
        case NX -> current == Deadline.NONE;
        case XX -> current != Deadline.NONE;
        case GT -> current != Deadline.NONE && proposed > current;
        case LT -> current == Deadline.NONE || proposed < current;
      };
    }
  }

  private final HashView hash;
  private final Retiming retiming;

  FieldDeadlineCommands(HashView hash) {
    this.hash = hash;
    retiming = new Retiming(hash);
  }

  List<Command> all() {
    return List.of(
        setter(
            "HEXPIRE",
            Timing.EX,
            "Makes fields expire after some seconds. Gives for each 1 if it will, 2 if it went at"
                + " once, 0 if the condition failed, or -2 if it is missing."),
        setter("HPEXPIRE", Timing.PX, "As HEXPIRE, in milliseconds."),
        setter("HEXPIREAT", Timing.EXAT, "As HEXPIRE, at a Unix time in seconds."),
        setter("HPEXPIREAT", Timing.PXAT, "As HEXPIRE, at a Unix time in milliseconds."),
        declare("HPERSIST")
            .args(KEY, FieldList.HEAD, FieldList.NAMES)
            .flags(WRITE, FAST)
            .replayedAsChanges()
            .summary(
                "Clears the deadlines of fields. Gives for each 1 if it had one, -1 if not, or -2"
                    + " if it is missing.")
            .handler(this::persist),
        getter(
            "HTTL",
            Timing.EX,
            "Gives the seconds that each of some fields has left; -1 if it has no deadline, -2 if"
                + " it is missing."),
        getter("HPTTL", Timing.PX, "As HTTL, in milliseconds."),
        getter("HEXPIRETIME", Timing.EXAT, "As HTTL, but gives each deadline in Unix seconds."),
        getter(
            "HPEXPIRETIME", Timing.PXAT, "As HTTL, but gives each deadline in Unix milliseconds."));
  }

  private static CommandBuilder declare(String name) {
    return Command.named(name)
        .looksUp(FieldList.FIELD)
        .acl(HASH)
        .since("7.4.0")
        .complexity("O(1) for each field");
  }

  private Command setter(String name, Timing timing, String summary) {
    Syntax[] conditions =
        Condition.ALL.stream().map(condition -> Arg.flag(condition.name())).toArray(Syntax[]::new);
    return declare(name)
        .args(
            KEY,
            timing.amount,
            optional(oneOf("condition", conditions)),
            FieldList.HEAD,
            FieldList.NAMES)
        .flags(WRITE, FAST)
        .replayedAsChanges()
        .summary(summary)
        .handler(call -> expire(call, timing));
  }

  private void expire(Call call, Timing timing) {
    boolean exists = hash.findToChange(call.values(), call.get(KEY));
    long deadline = timing.deadline(call, 2);
    Condition condition = Condition.named(call.word(3));
    int first = FieldList.check(call, condition == null ? 3 : 4, SETTER_COUNT);
    if (!startReply(call, exists && hash.reclaim(call, first, 1), first)) {
      return;
    }
    try (Retiming change = retiming.begin(call, deadline)) {
      for (int word = first; word < call.wordCount(); word++) {
        long field = hash.find(call.word(word));
        if (field == HashView.ABSENT) {
          call.reply().integer(NO_FIELD);
        } else if (condition != null && !condition.holds(hash.deadline(field), deadline)) {
          call.reply().integer(REFUSED);
        } else {
          change.apply(field, word);
          call.reply().integer(change.isRemoving() ? REMOVED : CHANGED);
        }
      }
    }
  }

  private void persist(Call call) {
    boolean exists = hash.findToChange(call.values(), call.get(KEY));
    int first = FieldList.check(call, 2, FieldList.COUNT);
    if (!startReply(call, exists && hash.reclaim(call, first, 1), first)) {
      return;
    }
    try (Retiming change = retiming.begin(call, Deadline.NONE)) {
      for (int word = first; word < call.wordCount(); word++) {
        long field = hash.find(call.word(word));
        if (field == HashView.ABSENT) {
          call.reply().integer(NO_FIELD);
        } else {
          call.reply().integer(change.apply(field, word) ? CHANGED : NO_DEADLINE);
        }
      }
    }
  }

  private Command getter(String name, Timing timing, String summary) {
    return declare(name)
        .args(READ, FieldList.HEAD, FieldList.NAMES)
        .flags(READ_ONLY, FAST)
        .summary(summary)
        .handler(call -> report(call, timing));
  }

  private void report(Call call, Timing timing) {
    boolean exists = hash.read(call.values(), call.get(READ));
    int first = FieldList.check(call, 2, FieldList.COUNT);
    if (!startReply(call, exists, first)) {
      return;
    }
    // As in Redis, a packed field in its last millisecond already counts as missing here.
    long earliest = call.now() + (hash.isPacked() ? 1 : 0);
    for (int word = first; word < call.wordCount(); word++) {
      long field = hash.find(call.word(word));
      long deadline = field == HashView.ABSENT ? 0 : hash.deadline(field);
      if (deadline == Deadline.NONE) {
        call.reply().integer(NO_DEADLINE);
      } else {
        call.reply().integer(deadline < earliest ? NO_FIELD : timing.amountOf(call, deadline));
      }
    }
  }

  /// Starts the array, and completes it if the hash is missing. Gives back `exists`.
  private static boolean startReply(Call call, boolean exists, int firstField) {
    call.reply().array(call.wordCount() - firstField);
    for (int word = firstField; !exists && word < call.wordCount(); word++) {
      call.reply().integer(NO_FIELD);
    }
    return exists;
  }
}
