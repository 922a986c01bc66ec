package dev.larder.engine.string;

import static dev.larder.engine.command.AclCategory.STRING;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.INSERT;
import static dev.larder.engine.command.KeyAccess.OW;
import static dev.larder.engine.command.KeyAccess.RM;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.after;
import static dev.larder.engine.command.Syntax.counted;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyAccess;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.store.Bytes;
import java.util.List;

/// Commands that store or remove a whole string, some only if a condition holds.
public final class SetCommands {
  private static final BytesArg VALUE = Arg.string("value");
  private static final Flag NX = Arg.flag("NX");
  private static final Flag XX = Arg.flag("XX");
  private static final BytesArg IF_EQUAL = Arg.string("ifeq-value");
  private static final BytesArg IF_DIFFERENT = Arg.string("ifne-value");
  private static final Flag KEEP_TTL = Arg.flag("KEEPTTL");

  private static final KeyArg KEY =
      Arg.key("key", RW, ACCESS, UPDATE).narrowedBy(SetCommands::accessOfSet);
  private static final Flag GET = Arg.flag("GET");
  private static final Command SET =
      Command.named("SET")
          .args(
              KEY,
              VALUE,
              optional(
                  oneOf("condition", NX, XX, after("IFEQ", IF_EQUAL), after("IFNE", IF_DIFFERENT))),
              optional(GET),
              Expiration.options(KEEP_TTL))
          .acl(STRING)
          .flags(WRITE, DENY_OOM)
          .replayedAsChanges()
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Stores a string at a key, in place of whatever it held.")
          .handler(SetCommands::set);

  /// A comparison tells of the old value, as `GET` does.
  private static List<KeyAccess> accessOfSet(Call call, int start) {
    for (int word = start + 3; word < call.wordCount(); word++) {
      Bytes option = call.word(word);
      if (option.is("GET") || option.is("IFEQ") || option.is("IFNE")) {
        return List.of(RW, ACCESS, UPDATE);
      }
    }
    return List.of(OW, UPDATE);
  }

  private static void set(Call call) {
    long deadline = deadline(call);
    Key key = call.get(KEY);
    boolean get = call.has(GET);
    if (!get && !call.has(NX) && !call.has(XX) && !comparesValue(call)) {
      call.strings().put(key, call.get(VALUE), deadline);
      call.reply().ok();
      return;
    }
    long entry = get ? call.database().read(key) : call.database().find(key);
    boolean holds = presenceFits(call, entry) && valueFits(call, entry);
    if (get) {
      call.reply().bulkOrNil(call.strings().valueOf(entry));
    } else if (holds) {
      call.reply().ok();
    } else {
      call.reply().nil();
    }
    if (holds) {
      call.strings().update(key, call.get(VALUE), deadline, Event.SET);
    }
  }

  private static final KeyArg OVERWRITTEN = Arg.key("key", OW, UPDATE);
  private static final Command SETEX =
      Command.named("SETEX")
          .args(OVERWRITTEN, Expiration.SECONDS, VALUE)
          .acl(STRING)
          .flags(WRITE, DENY_OOM)
          .replayedAsChanges()
          .since("2.0.0")
          .complexity("O(1)")
          .summary("Stores a string that lives for some seconds.")
          .handler(call -> setUntil(call, Expiration.inSeconds(call)));

  private static final Command PSETEX =
      Command.named("PSETEX")
          .args(OVERWRITTEN, Expiration.MILLIS, VALUE)
          .acl(STRING)
          .flags(WRITE, DENY_OOM)
          .replayedAsChanges()
          .since("2.6.0")
          .complexity("O(1)")
          .summary("Stores a string that lives for some milliseconds.")
          .handler(call -> setUntil(call, Expiration.inMillis(call)));

  private static void setUntil(Call call, long deadline) {
    call.strings().put(call.get(OVERWRITTEN), call.get(VALUE), deadline);
    call.reply().ok();
  }

  private static final KeyArg INSERTED = Arg.key("key", OW, INSERT);
  private static final Command SETNX =
      Command.named("SETNX")
          .args(INSERTED, VALUE)
          .acl(STRING)
          .flags(WRITE, DENY_OOM, FAST)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Stores a string unless the key exists.")
          .handler(SetCommands::setNx);

  private static void setNx(Call call) {
    boolean missing = call.database().find(call.get(INSERTED)) == Entry.ABSENT;
    if (missing) {
      call.strings().put(call.get(INSERTED), call.get(VALUE), Deadline.NONE);
    }
    call.reply().integer(missing);
  }

  private static final KeyArg EXCHANGED = Arg.key("key", RW, ACCESS, UPDATE);
  private static final Command GETSET =
      Command.named("GETSET")
          .args(EXCHANGED, VALUE)
          .acl(STRING)
          .flags(WRITE, DENY_OOM, FAST)
          .replayedAsChanges()
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Stores a string, and gives the one that it replaces.")
          .handler(SetCommands::getSet);

  private static void getSet(Call call) {
    call.reply().bulkOrNil(call.strings().read(call.get(EXCHANGED)));
    call.strings().update(call.get(EXCHANGED), call.get(VALUE), Deadline.NONE, Event.SET);
  }

  private static final Command MSET =
      Command.named("MSET")
          .brief()
          .args(repeated("data", OVERWRITTEN, VALUE))
          .onMismatch(Command.Mismatch.WRONG_ARITY)
          .acl(STRING)
          .flags(WRITE, DENY_OOM)
          .replayedAsChanges()
          .since("1.0.1")
          .complexity("O(keys)")
          .summary("Stores several strings in one step.")
          .handler(SetCommands::mset);

  private static void mset(Call call) {
    putAll(call, OVERWRITTEN, Deadline.NONE);
    call.reply().ok();
  }

  private static final Command MSETNX =
      Command.named("MSETNX")
          .brief()
          .args(repeated("data", INSERTED, VALUE))
          .onMismatch(Command.Mismatch.WRONG_ARITY)
          .acl(STRING)
          .flags(WRITE, DENY_OOM)
          .replayedAsChanges()
          .since("1.0.1")
          .complexity("O(keys)")
          .summary("Stores several strings in one step, unless any of the keys exists.")
          .handler(SetCommands::msetNx);

  private static void msetNx(Call call) {
    boolean holds = countExisting(call, INSERTED) == 0;
    if (holds) {
      putAll(call, INSERTED, Deadline.NONE);
    }
    call.reply().integer(holds);
  }

  private static final LongArg KEY_COUNT =
      Arg.integer("numkeys").between(1, Integer.MAX_VALUE).failingWith("invalid numkeys value");
  private static final Command MSETEX =
      Command.named("MSETEX")
          .args(
              KEY_COUNT,
              counted(KEY_COUNT, "data", OVERWRITTEN, VALUE),
              optional(oneOf("condition", NX, XX)),
              Expiration.options(KEEP_TTL))
          .onMismatch(
              (call, word) ->
                  word == call.wordCount()
                      ? new CommandException("wrong number of key-value pairs")
                      : CommandException.syntax())
          .acl(STRING)
          .flags(WRITE, DENY_OOM)
          .replayedAsChanges()
          .since("8.4.0")
          .complexity("O(keys)")
          .summary(
              "Stores several strings with one deadline, if all or none of the keys exist as"
                  + " asked.")
          .handler(SetCommands::msetEx);

  private static void msetEx(Call call) {
    long deadline = deadline(call);
    boolean holds =
        (!call.has(NX) && !call.has(XX))
            || countExisting(call, OVERWRITTEN) == (call.has(XX) ? call.count(OVERWRITTEN) : 0);
    if (holds) {
      putAll(call, OVERWRITTEN, deadline);
    }
    call.reply().integer(holds);
  }

  private static final KeyArg COMPARED =
      Arg.key("key", RW, ACCESS, DELETE)
          .narrowedBy(
              (call, start) ->
                  call.wordCount() > start + 2 ? List.of(RW, ACCESS, DELETE) : List.of(RM, DELETE));
  private static final Command DELEX =
      Command.named("DELEX")
          .args(
              COMPARED,
              optional(oneOf("condition", after("IFEQ", IF_EQUAL), after("IFNE", IF_DIFFERENT))))
          .onMismatch(
              (call, _) ->
                  call.wordCount() == 4
                      ? new CommandException("Invalid condition. Use IFEQ or IFNE")
                      : CommandException.wrongArity(call.command()))
          .acl(STRING)
          .flags(WRITE, FAST)
          .replayedAsChanges()
          .since("8.4.0")
          .complexity("O(1)")
          .summary("Removes a key, if its string equals a value or differs from it as asked.")
          .handler(SetCommands::delEx);

  private static void delEx(Call call) {
    Key key = call.get(COMPARED);
    call.reply().integer(valueFits(call, call.database().peek(key)) && call.database().remove(key));
  }

  private static final KeyArg MATCHED = Arg.key("key", RW, ACCESS, DELETE);
  private static final Command DELIFEQ =
      Command.named("DELIFEQ")
          .args(MATCHED, VALUE)
          .acl(STRING)
          .flags(WRITE, FAST)
          .replayedAsChanges()
          .since("9.0.0")
          .complexity("O(1)")
          .summary("Removes a key if its string equals a value.")
          .handler(SetCommands::delIfEq);

  private static void delIfEq(Call call) {
    Key key = call.get(MATCHED);
    call.reply()
        .integer(holdsValue(call, call.database().peek(key), VALUE) && call.database().remove(key));
  }

  public static final List<Command> ALL =
      List.of(SET, SETEX, PSETEX, SETNX, GETSET, MSET, MSETNX, MSETEX, DELEX, DELIFEQ);

  private SetCommands() {}

  private static long deadline(Call call) {
    return Expiration.deadline(call, call.has(KEEP_TTL) ? Deadline.KEEP : Deadline.NONE);
  }

  private static boolean presenceFits(Call call, long entry) {
    return !call.has(entry == Entry.ABSENT ? XX : NX);
  }

  private static boolean comparesValue(Call call) {
    return call.has(IF_EQUAL) || call.has(IF_DIFFERENT);
  }

  /// A missing key differs from every value.
  private static boolean valueFits(Call call, long entry) {
    return call.has(IF_EQUAL)
        ? holdsValue(call, entry, IF_EQUAL)
        : !call.has(IF_DIFFERENT) || !holdsValue(call, entry, IF_DIFFERENT);
  }

  private static boolean holdsValue(Call call, long entry, BytesArg expected) {
    Bytes value = call.strings().valueOf(entry);
    return value != null && value.contentEquals(call.get(expected));
  }

  private static int countExisting(Call call, KeyArg keys) {
    int existing = 0;
    for (int i = 0; i < call.count(keys); i++) {
      existing += call.database().contains(call.get(keys, i)) ? 1 : 0;
    }
    return existing;
  }

  private static void putAll(Call call, KeyArg keys, long deadline) {
    for (int i = 0; i < call.count(keys); i++) {
      call.strings().put(call.get(keys, i), call.get(VALUE, i), deadline);
    }
  }
}
