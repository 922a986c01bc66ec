package dev.larder.engine.hash;

import static dev.larder.engine.command.AclCategory.HASH;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.INSERT;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.repeated;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.string.Counters;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import java.math.BigDecimal;
import java.util.List;

/// Commands that set, remove and add to the fields that they name.
final class FieldWriteCommands {
  static final Event SET = new Event("hset", 'h');
  static final Event DELETED = new Event("hdel", 'h');
  private static final Event INCREMENTED = new Event("hincrby", 'h');
  private static final Event INCREMENTED_BY_FLOAT = new Event("hincrbyfloat", 'h');

  private static final KeyArg KEY = Arg.key("key", RW, UPDATE);
  private static final KeyArg GROWING = Arg.key("key", RW, INSERT);
  private static final KeyArg SHRINKING = Arg.key("key", RW, DELETE);
  private static final KeyArg COUNTERS = Arg.key("key", RW, ACCESS, UPDATE);
  private static final BytesArg FIELD = Arg.string("field");
  private static final BytesArg VALUE = Arg.string("value");
  private static final LongArg INCREMENT = Arg.integer("increment");
  private static final BytesArg FRACTION = Arg.floating("increment");
  private static final int FIRST_FIELD_WORD = 2;

  private final HashView hash;

  FieldWriteCommands(HashView hash) {
    this.hash = hash;
  }

  private final Command hset =
      setter("HSET")
          .summary(
              "Sets fields of a hash and clears their deadlines. Gives the number that were new.")
          .handler(call -> call.reply().integer(set(call)));

  private final Command hmset =
      setter("HMSET")
          .summary("As HSET, but gives OK.")
          .handler(
              call -> {
                set(call);
                call.reply().ok();
              });

  private static CommandBuilder setter(String name) {
    return Command.named(name)
        .args(KEY, repeated("data", FIELD, VALUE))
        .changesOnly(FIELD)
        .onMismatch((call, _) -> CommandException.wrongArity(call.command()))
        .acl(HASH)
        .flags(WRITE, DENY_OOM, FAST)
        .since("2.0.0")
        .complexity("O(1) for each field");
  }

  private int set(Call call) {
    int count = call.count(FIELD);
    if (!findToChange(call, KEY, 2)) {
      hash.create(call.values(), call.get(KEY), call.get(FIELD, 0), call.get(VALUE, 0));
    }
    int added = 0;
    int done = 0;
    try {
      hash.expect(count);
      for (; done < count; done++) {
        added += hash.put(call.get(FIELD, done), call.get(VALUE, done), Deadline.NONE) ? 1 : 0;
      }
    } finally {
      call.markApplied(FIRST_FIELD_WORD + 2 * done);
      hash.finish(done > 0, SET);
    }
    return added;
  }

  private final Command hsetnx =
      Command.named("HSETNX")
          .args(GROWING, FIELD, VALUE)
          .changesOnly(FIELD)
          .acl(HASH)
          .flags(WRITE, DENY_OOM, FAST)
          .since("2.0.0")
          .complexity("O(1)")
          .summary("Sets a field unless the hash has it, and tells whether it did.")
          .handler(this::setIfMissing);

  private void setIfMissing(Call call) {
    boolean exists = findToChange(call, GROWING, 2);
    boolean missing = !exists || hash.find(call.get(FIELD)) == HashView.ABSENT;
    if (missing) {
      update(call, GROWING, exists, call.get(VALUE), SET);
    }
    call.reply().integer(missing);
  }

  private final Command hdel =
      Command.named("HDEL")
          .args(SHRINKING, repeated(FIELD))
          .changesOnly(FIELD)
          .acl(HASH)
          .flags(WRITE, FAST)
          .since("2.0.0")
          .complexity("O(1) for each field")
          .summary("Removes fields from a hash, and gives the number that were there.")
          .handler(this::delete);

  private void delete(Call call) {
    int removed = 0;
    if (findToChange(call, SHRINKING, 1)) {
      for (int i = 0, count = call.count(FIELD); i < count; i++) {
        removed += hash.remove(call.get(FIELD, i)) ? 1 : 0;
      }
      hash.finish(removed > 0, DELETED);
    }
    call.reply().integer(removed);
  }

  private final Command hincrby =
      Command.named("HINCRBY")
          .args(COUNTERS, FIELD, INCREMENT)
          .changesOnly(FIELD)
          .acl(HASH)
          .flags(WRITE, DENY_OOM, FAST)
          .since("2.0.0")
          .complexity("O(1)")
          .summary(
              "Adds to the integer in a field, which keeps its deadline. A missing field counts as"
                  + " zero.")
          .handler(this::increment);

  private void increment(Call call) {
    long increment = call.get(INCREMENT);
    boolean exists = findToChange(call, COUNTERS, 2);
    Bytes old = exists ? hash.get(call.get(FIELD)) : null;
    long value = Counters.parseInteger(old, "hash value is not an integer");
    long sum = Counters.addOrReject(value, increment);
    update(call, COUNTERS, exists, call.scratch().appendDecimal(sum).bytes(), INCREMENTED);
    call.reply().integer(sum);
  }

  private final Command hincrbyfloat =
      Command.named("HINCRBYFLOAT")
          .args(COUNTERS, FIELD, FRACTION)
          .changesOnly(FIELD)
          .acl(HASH)
          .flags(WRITE, DENY_OOM, FAST)
          .replayedAsChanges()
          .since("2.6.0")
          .complexity("O(1)")
          .summary("As HINCRBY, for any number, keeping up to 17 decimals.")
          .handler(this::incrementByFloat);

  private void incrementByFloat(Call call) {
    BigDecimal increment = Counters.parseFloat(call.get(FRACTION), "value is not a valid float");
    if (increment == null) {
      throw new CommandException("value is NaN or Infinity");
    }
    boolean exists = findToChange(call, COUNTERS, 2);
    long field = exists ? hash.find(call.get(FIELD)) : HashView.ABSENT;
    BigDecimal value =
        field == HashView.ABSENT
            ? BigDecimal.ZERO
            : Counters.parseFloat(hash.value(field), "hash value is not a float");

    Bytes sum =
        call.scratch().append(Counters.addFloats(value, increment).getBytes(ISO_8859_1)).bytes();
    update(call, COUNTERS, exists, sum, INCREMENTED_BY_FLOAT);
    RespWriter effect = FieldEffects.startSetting(call, 1);
    if (effect != null) {
      effect.bulk(call.get(FIELD));
      effect.bulk(sum);
      FieldEffects.restateDeadlines(call, hash, FIRST_FIELD_WORD, FIRST_FIELD_WORD + 1);
    }
    call.reply().bulk(sum);
  }

  List<Command> all() {
    return List.of(hset, hmset, hsetnx, hdel, hincrby, hincrbyfloat);
  }

  private boolean findToChange(Call call, KeyArg key, int wordsPerField) {
    return hash.findToChange(call.values(), call.get(key))
        && hash.reclaim(call, FIRST_FIELD_WORD, wordsPerField);
  }

  private void update(Call call, KeyArg key, boolean exists, Bytes value, Event event) {
    Bytes name = call.get(FIELD);
    if (!exists) {
      hash.create(call.values(), call.get(key), name, value);
    }
    boolean done = false;
    try {
      hash.put(name, value, Deadline.KEEP);
      done = true;
    } finally {
      hash.finish(done, event);
    }
  }
}
