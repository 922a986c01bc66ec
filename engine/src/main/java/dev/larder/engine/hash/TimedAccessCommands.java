package dev.larder.engine.hash;

import static dev.larder.engine.command.AclCategory.HASH;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.counted;
import static dev.larder.engine.command.Syntax.oneOf;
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
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Commands that read or set fields, and change how long they live in the same step.
final class TimedAccessCommands {

  private static final KeyArg EMPTIED = Arg.key("key", RW, ACCESS, DELETE);
  private static final KeyArg RETIMED = Arg.key("key", RW, ACCESS, UPDATE);
  private static final KeyArg KEY = Arg.key("key", RW, UPDATE);
  private static final Flag PERSIST = Arg.flag("PERSIST");
  private static final Flag KEEP_TTL = Arg.flag("KEEPTTL");
  private static final Flag IF_NONE_EXISTS = Arg.flag("FNX");
  private static final Flag IF_ALL_EXIST = Arg.flag("FXX");
  private static final LongArg PAIR_COUNT =
      FieldList.COUNT.between(1, Integer.MAX_VALUE).failingWith("invalid number of fields");
  private static final int FIRST_OPTION_WORD = 2;

  private final HashView hash;
  private final Retiming retiming;

  TimedAccessCommands(HashView hash) {
    this.hash = hash;
    retiming = new Retiming(hash);
  }

  private final Command hgetdel =
      declare("HGETDEL")
          .args(EMPTIED, FieldList.HEAD, FieldList.NAMES)
          .flags(WRITE, FAST)
          .summary("Gives the values of some fields, and removes the fields.")
          .handler(this::getAndDelete);

  private void getAndDelete(Call call) {
    boolean exists = hash.findToChange(call.values(), call.get(EMPTIED));
    int first = FieldList.check(call, FIRST_OPTION_WORD, FieldList.COUNT);
    if (startReply(call, exists, first)) {
      try (Retiming change = retiming.beginRemoval(call)) {
        replyAndApply(call, first, change);
      }
    }
  }

  private final Command hgetex =
      declare("HGETEX")
          .args(RETIMED, Timing.options(PERSIST), FieldList.HEAD, FieldList.NAMES)
          .flags(WRITE, FAST)
          .summary("Gives the values of some fields, and sets or clears their deadlines.")
          .handler(this::getAndRetime);

  private void getAndRetime(Call call) {
    boolean exists = hash.findToChange(call.values(), call.get(RETIMED));
    int word = FIRST_OPTION_WORD;
    long deadline = Deadline.KEEP;
    Timing timing = Timing.named(call.word(word));
    if (timing != null) {
      deadline = timing.deadline(call, word + 1);
      word += 2;
    } else if (call.word(word).is(PERSIST.word())) {
      deadline = Deadline.NONE;
      word++;
    }
    int first = FieldList.check(call, word, FieldList.COUNT);
    if (startReply(call, exists, first)) {
      try (Retiming change = deadline == Deadline.KEEP ? null : retiming.begin(call, deadline)) {
        replyAndApply(call, first, change);
      }
    }
  }

  /// Starts the array, and completes it if the hash is missing. Tells whether it exists.
  private boolean startReply(Call call, boolean found, int firstField) {
    boolean exists = found && hash.reclaim(call, firstField, 1);
    call.reply().array(call.wordCount() - firstField);
    for (int word = firstField; !exists && word < call.wordCount(); word++) {
      call.reply().nil();
    }
    return exists;
  }

  private void replyAndApply(Call call, int firstField, @Nullable Retiming change) {
    for (int word = firstField; word < call.wordCount(); word++) {
      long field = hash.find(call.word(word));
      call.reply().bulkOrNil(field == HashView.ABSENT ? null : hash.value(field));
      if (field != HashView.ABSENT && change != null) {
        change.apply(field, word);
      }
    }
  }

  private final Command hsetex =
      declare("HSETEX")
          .args(
              KEY,
              optional(oneOf("condition", IF_NONE_EXISTS, IF_ALL_EXIST)),
              Timing.options(KEEP_TTL),
              FieldList.HEAD,
              counted(FieldList.COUNT, "data", FieldList.FIELD, Arg.string("value")))
          .flags(WRITE, DENY_OOM, FAST)
          .summary(
              "Sets fields and their deadlines, and tells whether it did. FNX asks that none of"
                  + " them exist, and FXX that all do.")
          .handler(this::setWithDeadline);

  private void setWithDeadline(Call call) {
    Flag condition = null;
    long deadline = Deadline.NONE;
    int word = FIRST_OPTION_WORD;
    for (; !wordAt(call, word).is(FieldList.KEYWORD); word++) {
      Bytes option = call.word(word);
      Timing timing = Timing.named(option);
      if (timing != null || option.is(KEEP_TTL.word())) {
        requireFirst(deadline == Deadline.NONE, "EX, PX, EXAT, PXAT or KEEPTTL");
        if (timing != null && ++word == call.wordCount()) {
          throw new CommandException("missing expire time");
        }
        deadline = timing == null ? Deadline.KEEP : timing.deadline(call, word);
      } else if (option.is(IF_NONE_EXISTS.word()) || option.is(IF_ALL_EXIST.word())) {
        requireFirst(condition == null, "FXX or FNX");
        condition = option.is(IF_ALL_EXIST.word()) ? IF_ALL_EXIST : IF_NONE_EXISTS;
      } else {
        throw new CommandException("unknown argument: " + option);
      }
    }
    int first = word + 2;
    long count = first < call.wordCount() - 1 ? PAIR_COUNT.parse(call.word(word + 1)) : 1;
    if (2 * count != call.wordCount() - first) {
      throw CommandException.wrongArity(call.command());
    }
    boolean exists =
        hash.findToChange(call.values(), call.get(KEY)) && hash.reclaim(call, first, 2);
    boolean applies =
        condition == null
            || (exists ? countExisting(call, first) : 0)
                == (condition.equals(IF_ALL_EXIST) ? count : 0);
    if (applies) {
      if (!exists) {
        hash.create(call.values(), call.get(KEY), call.word(first), call.word(first + 1));
      }
      put(call, first, deadline);
      if (Timing.isOver(call, deadline)) {
        removeAll(call, first);
      } else if (deadline >= 0) {
        hash.finish(true, Retiming.DEADLINE_SET);
      }
    }
    call.reply().integer(applies);
  }

  private int countExisting(Call call, int firstField) {
    int count = 0;
    for (int word = firstField; word < call.wordCount(); word += 2) {
      count += hash.find(call.word(word)) == HashView.ABSENT ? 0 : 1;
    }
    return count;
  }

  private void put(Call call, int firstField, long deadlineOrKeep) {
    int word = firstField;
    try {
      hash.expect((call.wordCount() - firstField) / 2);
      for (; word < call.wordCount(); word += 2) {
        hash.put(call.word(word), call.word(word + 1), deadlineOrKeep);
      }
    } finally {
      int done = (word - firstField) / 2;
      RespWriter effect = done == 0 ? null : FieldEffects.startSetting(call, done);
      for (int i = firstField; effect != null && i < word; i++) {
        effect.bulk(call.word(i));
      }
      if (effect != null) {
        FieldEffects.restateDeadlines(call, hash, firstField, word);
      }
      hash.finish(done > 0, FieldWriteCommands.SET);
    }
  }

  private void removeAll(Call call, int firstField) {
    try (Retiming change = retiming.beginRemoval(call)) {
      for (int word = firstField; word < call.wordCount(); word += 2) {
        change.apply(hash.find(call.word(word)), word);
      }
    }
  }

  List<Command> all() {
    return List.of(hgetdel, hgetex, hsetex);
  }

  private static CommandBuilder declare(String name) {
    return Command.named(name)
        .looksUp(FieldList.FIELD)
        .acl(HASH)
        .replayedAsChanges()
        .since("8.0.0")
        .complexity("O(1) for each field");
  }

  private static Bytes wordAt(Call call, int word) {
    if (word >= call.wordCount()) {
      throw CommandException.wrongArity(call.command());
    }
    return call.word(word);
  }

  private static void requireFirst(boolean isFirst, String options) {
    if (!isFirst) {
      throw new CommandException("Only one of " + options + " arguments can be specified");
    }
  }
}
