package dev.larder.engine.string;

import static dev.larder.engine.command.AclCategory.STRING;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.DELETE;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.store.Bytes;
import java.util.List;

/// Commands that return a string, or part of one.
public final class GetCommands {
  private static final KeyArg KEY = Arg.key("key", RO, ACCESS);

  private static final Command GET =
      Command.named("GET")
          .args(KEY)
          .acl(STRING)
          .flags(READ_ONLY, FAST)
          .since("1.0.0")
          .complexity("O(1)")
          .summary("Gives the string held at a key, or nil.")
          .handler(GetCommands::get);

  private static void get(Call call) {
    call.reply().bulkOrNil(call.strings().read(call.get(KEY)));
  }

  private static final Command MGET =
      Command.named("MGET")
          .brief()
          .args(repeated(KEY))
          .acl(STRING)
          .flags(READ_ONLY, FAST)
          .since("1.0.0")
          .complexity("O(keys)")
          .summary("Gives the string held at each key, and nil for a key that holds none.")
          .handler(GetCommands::mget);

  private static void mget(Call call) {
    int keys = call.count(KEY);
    call.reply().array(keys);
    for (int i = 0; i < keys; i++) {
      long entry = call.database().read(call.get(KEY, i));
      boolean isString = entry != Entry.ABSENT && Entry.is(entry, TypeCode.STRING);
      call.reply().bulkOrNil(isString ? call.strings().valueOf(entry) : null);
    }
  }

  private static final KeyArg TAKEN = Arg.key("key", RW, ACCESS, DELETE);
  private static final Command GETDEL =
      Command.named("GETDEL")
          .args(TAKEN)
          .acl(STRING)
          .flags(WRITE, FAST)
          .replayedAsChanges()
          .since("6.2.0")
          .complexity("O(1)")
          .summary("Gives the string held at a key, and removes the key.")
          .handler(GetCommands::getDel);

  private static void getDel(Call call) {
    call.reply().bulkOrNil(call.strings().read(call.get(TAKEN)));
    call.database().remove(call.get(TAKEN));
  }

  private static final KeyArg RENEWED = Arg.key("key", RW, ACCESS, UPDATE);
  private static final Flag PERSIST = Arg.flag("PERSIST");
  private static final Command GETEX =
      Command.named("GETEX")
          .args(RENEWED, Expiration.options(PERSIST))
          .acl(STRING)
          .flags(WRITE, FAST)
          .replayedAsChanges()
          .since("6.2.0")
          .complexity("O(1)")
          .summary("Gives the string held at a key, and sets or clears the key's deadline.")
          .handler(GetCommands::getEx);

  private static void getEx(Call call) {
    boolean persist = call.has(PERSIST);
    Key key = call.get(RENEWED);
    long entry = call.database().read(key);
    call.reply().bulkOrNil(call.strings().valueOf(entry));
    if (entry == Entry.ABSENT) {
      return;
    }
    long deadline = Expiration.deadline(call, Deadline.NONE);
    if (deadline != Deadline.NONE || (persist && Entry.deadline(entry) != Deadline.NONE)) {
      call.database().setDeadline(key, deadline);
    }
  }

  private static final KeyArg MEASURED = Arg.key("key", RO);
  private static final Command STRLEN =
      Command.named("STRLEN")
          .args(MEASURED)
          .acl(STRING)
          .flags(READ_ONLY, FAST)
          .since("2.2.0")
          .complexity("O(1)")
          .summary("Counts the bytes of the string held at a key.")
          .handler(GetCommands::strlen);

  private static void strlen(Call call) {
    Bytes value = call.strings().read(call.get(MEASURED));
    call.reply().integer(value == null ? 0 : value.length());
  }

  private static final LongArg START = Arg.integer("start");
  private static final LongArg END = Arg.integer("end");
  private static final Command GETRANGE =
      Command.named("GETRANGE")
          .brief()
          .args(KEY, START, END)
          .acl(STRING)
          .flags(READ_ONLY)
          .since("2.4.0")
          .complexity("O(bytes returned)")
          .summary(
              "Gives a string's bytes between two offsets, both included. Negative ones count from"
                  + " the end.")
          .handler(GetCommands::getRange);

  private static final Command SUBSTR =
      Command.named("SUBSTR")
          .brief()
          .args(KEY, START, END)
          .acl(STRING)
          .flags(READ_ONLY)
          .since("1.0.0")
          .complexity("O(bytes returned)")
          .summary("An older name for GETRANGE.")
          .handler(GetCommands::getRange);

  private static void getRange(Call call) {
    long start = call.get(START);
    long end = call.get(END);
    Bytes value = call.strings().read(call.get(KEY));
    if (value == null || (start < 0 && end < start)) {
      call.reply().bulk("");
      return;
    }
    int length = value.length();
    int first = Math.clamp(start < 0 ? start + length : start, 0, length);
    int last = Math.min(Math.clamp(end < 0 ? end + length : end, 0, length), length - 1);
    call.reply().bulk(value.address() + first, Math.max(0, last + 1 - first));
  }

  public static final List<Command> ALL =
      List.of(GET, MGET, GETDEL, GETEX, STRLEN, GETRANGE, SUBSTR);

  private GetCommands() {}
}
