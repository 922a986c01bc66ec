package dev.larder.engine.snapshot;

import static dev.larder.engine.command.AclCategory.DANGEROUS;
import static dev.larder.engine.command.AclCategory.KEYSPACE;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.OW;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.rdb.Form;
import dev.larder.engine.rdb.RdbException;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import java.util.List;

/// `DUMP` and `RESTORE`.
final class DumpCommands {
  private static final KeyArg DUMPED = Arg.key("key", RO, ACCESS);
  private static final KeyArg RESTORED = Arg.key("key", OW, UPDATE);
  private static final LongArg TTL = Arg.integer("ttl");
  private static final BytesArg PAYLOAD = Arg.string("serialized-value");
  private static final Flag REPLACE = Arg.flag("REPLACE");
  private static final Flag ABSTTL = Arg.flag("ABSTTL");
  private static final LongArg IDLETIME = Arg.integer("seconds");
  private static final LongArg FREQ = Arg.integer("frequency");

  private final Rdb rdb;

  DumpCommands(Rdb rdb) {
    this.rdb = rdb;
  }

  List<Command> all() {
    return List.of(
        Command.named("DUMP")
            .args(DUMPED)
            .acl(KEYSPACE)
            .flags(READ_ONLY)
            .since("2.6.0")
            .complexity("O(size of the value)")
            .summary("Gives a key's value as bytes that RESTORE takes, here or in Redis.")
            .handler(this::dump),
        Command.named("RESTORE")
            .args(
                RESTORED,
                TTL,
                PAYLOAD,
                optional(REPLACE),
                optional(ABSTTL),
                optional(oneOf("usage", after("IDLETIME", IDLETIME), after("FREQ", FREQ))))
            .acl(KEYSPACE, DANGEROUS)
            .flags(WRITE, DENY_OOM)
            .replayedAsChanges()
            .since("2.6.0")
            .complexity("O(size of the value)")
            .summary(
                "Creates a key from what DUMP gave, to live for ttl milliseconds unless that is 0.")
            .handler(this::restore));
  }

  private void dump(Call call) {
    long entry = call.database().read(call.get(DUMPED));
    if (entry == Entry.ABSENT) {
      call.reply().nil();
    } else {
      rdb.payloads().writeValue(entry, call.reply());
    }
  }

  private void restore(Call call) {
    if (call.getOr(IDLETIME, 0) < 0) {
      throw new CommandException("Invalid IDLETIME value, must be >= 0");
    }
    if (call.getOr(FREQ, 0) >>> Byte.SIZE != 0) {
      throw new CommandException("Invalid FREQ value, must be >= 0 and <= 255");
    }
    Key key = call.get(RESTORED);
    Database database = call.database();
    if (!call.has(REPLACE) && database.find(key) != Entry.ABSENT) {
      throw new CommandException("BUSYKEY", "Target key name already exists.");
    }
    long deadline = deadline(call);
    int version = Payloads.verify(call.get(PAYLOAD));
    database
        .arrivals()
        .withWorkbench(
            workbench -> {
              long built = build(call.get(PAYLOAD), version, workbench, key);
              if (call.keyspace().hasPassed(deadline)) {
                database.remove(key);
              } else {
                noteUsage(call, database.arrivals().take(key, built, deadline));
                addEffect(call, deadline);
              }
            });
    call.reply().ok();
  }

  private static long deadline(Call call) {
    long ttl = call.get(TTL);
    if (ttl < 0) {
      throw new CommandException("Invalid TTL value, must be >= 0");
    }
    if (ttl == 0) {
      return Deadline.NONE;
    }
    return call.has(ABSTTL) ? ttl : call.now() + Math.min(ttl, Long.MAX_VALUE - call.now());
  }

  private long build(Bytes payload, int version, Database workbench, Key key) {
    rdb.keyspace.setNoticing(false);
    try (RdbInput in = Payloads.contentOf(payload)) {
      Form form = Form.of(in.int8(), version);
      rdb.codec(form.type()).read(form, in, workbench.values(), key);
      long entry = workbench.peek(key);
      RdbException.require(entry != Entry.ABSENT, "a collection is empty");
      return entry;
    } catch (RdbException e) {
      throw new CommandException("Bad data format");
    } finally {
      rdb.keyspace.setNoticing(true);
    }
  }

  private void noteUsage(Call call, long entry) {
    if (call.has(FREQ) && rdb.ranksByFrequency()) {
      call.database().arrivals().setHeat(entry, (int) call.get(FREQ));
    } else if (call.has(IDLETIME) && !rdb.ranksByFrequency()) {
      call.database().arrivals().setIdle(entry, call.get(IDLETIME));
    }
  }

  private static void addEffect(Call call, long deadline) {
    RespWriter effect = call.values().effect("RESTORE", call.get(RESTORED), 4);
    if (effect != null) {
      effect.bulkDecimal(deadline == Deadline.NONE ? 0 : deadline);
      effect.bulk(call.get(PAYLOAD));
      effect.bulk("REPLACE");
      effect.bulk("ABSTTL");
    }
  }
}
