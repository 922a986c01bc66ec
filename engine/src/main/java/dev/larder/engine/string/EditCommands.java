package dev.larder.engine.string;

import static dev.larder.engine.command.AclCategory.STRING;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.INSERT;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.store.Bytes;
import java.util.List;

/// Commands that change part of a string.
public final class EditCommands {
  private static final BytesArg VALUE = Arg.string("value");

  private static final KeyArg EXTENDED = Arg.key("key", RW, INSERT);
  private static final Command APPEND =
      Command.named("APPEND")
          .brief()
          .args(EXTENDED, VALUE)
          .acl(STRING)
          .flags(WRITE, DENY_OOM, FAST)
          .since("2.0.0")
          .complexity("O(1) on average")
          .summary("Adds bytes to the end of a string. A missing key counts as empty.")
          .handler(EditCommands::append);

  private static void append(Call call) {
    Key key = call.get(EXTENDED);
    int length = lengthOf(call, key);
    write(call, key, length, length, Event.APPEND);
  }

  private static final KeyArg EDITED = Arg.key("key", RW, UPDATE);
  private static final LongArg OFFSET =
      Arg.integer("offset").between(0, Long.MAX_VALUE, "offset is out of range");
  private static final Command SETRANGE =
      Command.named("SETRANGE")
          .brief()
          .args(EDITED, OFFSET, VALUE)
          .acl(STRING)
          .flags(WRITE, DENY_OOM)
          .since("2.2.0")
          .complexity("O(bytes added)")
          .summary(
              "Writes bytes into a string at an offset, and fills any gap before them with zeros.")
          .handler(EditCommands::setRange);

  private static void setRange(Call call) {
    long offset = call.get(OFFSET);
    Key key = call.get(EDITED);
    int length = lengthOf(call, key);
    if (call.get(VALUE).isEmpty()) {
      call.reply().integer(length);
    } else {
      write(call, key, length, offset, Event.SETRANGE);
    }
  }

  public static final List<Command> ALL = List.of(APPEND, SETRANGE);

  private EditCommands() {}

  private static int lengthOf(Call call, Key key) {
    Bytes value = call.strings().find(key);
    return value == null ? 0 : value.length();
  }

  private static void write(Call call, Key key, int oldLength, long offset, Event event) {
    Bytes part = call.get(VALUE);
    if (offset > call.longestStringBytes() - part.length()) {
      throw new CommandException("string exceeds maximum allowed size (proto-max-bulk-len)");
    }
    int length = call.strings().write(key, (int) offset, part, event);
    if (length > oldLength) {
      // A string that grows may be copied whole.
      call.addOtherBytes(length);
    }
    call.reply().integer(length);
  }
}
