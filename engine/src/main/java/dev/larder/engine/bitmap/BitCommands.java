package dev.larder.engine.bitmap;

import static dev.larder.engine.command.AclCategory.BITMAP;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.OW;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.bits.BitOperation;
import dev.larder.store.bits.Bitmap;
import java.util.List;

/// Commands on single bits, and on whole bitmaps.
public final class BitCommands {
  private static final LongArg OFFSET = Arg.integer("offset");
  private static final KeyArg READ = Arg.key("key", RO, ACCESS);

  private static final Command GETBIT =
      Command.named("GETBIT")
          .args(READ, OFFSET)
          .acl(BITMAP)
          .flags(READ_ONLY, FAST)
          .since("2.2.0")
          .complexity("O(1)")
          .summary("Returns one bit of a string. Bits past its end are 0.")
          .handler(BitCommands::getBit);

  private static void getBit(Call call) {
    long offset = Bitmaps.offset(call, call.text(OFFSET));
    Bytes bitmap = call.strings().read(call.get(READ));
    call.reply().integer(bitmap != null && Bitmap.get(bitmap, offset));
  }

  private static final KeyArg CHANGED = Arg.key("key", RW, ACCESS, UPDATE);
  private static final LongArg VALUE =
      Arg.integer("value").between(0, 1).failingWith("bit is not an integer or out of range");

  private static final Command SETBIT =
      Command.named("SETBIT")
          .args(CHANGED, OFFSET, VALUE)
          .acl(BITMAP)
          .flags(WRITE, DENY_OOM)
          .since("2.2.0")
          .complexity("O(1)")
          .summary("Sets one bit of a string, which grows to hold it, and returns the old bit.")
          .handler(BitCommands::setBit);

  private static void setBit(Call call) {
    long offset = Bitmaps.offset(call, call.text(OFFSET));
    boolean value = call.get(VALUE) == 1;
    Key key = call.get(CHANGED);
    Bytes bitmap = call.strings().find(key);
    boolean old = bitmap != null && Bitmap.get(bitmap, offset);
    if (old != value || Bitmaps.lacks(bitmap, offset)) {
      Bitmap.set(Bitmaps.edit(call, key, bitmap, offset), offset, value);
    }
    call.reply().integer(old);
  }

  private static final ChoiceArg<BitOperation> OPERATION =
      Arg.choice("operation", BitOperation.class);
  private static final KeyArg DESTINATION = Arg.key("destkey", OW, UPDATE);

  private static final Command BITOP =
      Command.named("BITOP")
          .args(OPERATION, DESTINATION, repeated(READ))
          .acl(BITMAP)
          .flags(WRITE, DENY_OOM)
          .since("2.6.0")
          .complexity("O(bytes in the strings)")
          .summary("Combines strings bit by bit, stores the result, and returns its length.")
          .handler(BitCommands::bitOp);

  private static void bitOp(Call call) {
    BitOperation operation = call.get(OPERATION);
    if (operation == BitOperation.NOT && call.count(READ) != 1) {
      throw new CommandException("BITOP NOT must be called with a single source key.");
    }
    Key destination = call.get(DESTINATION);
    LongList sources = call.scratchList();
    int length = 0;
    boolean overwritesSource = false;
    for (int i = 0; i < call.count(READ); i++) {
      Key key = call.get(READ, i);
      Bytes source = call.strings().read(key);
      sources.add(source == null ? 0 : source.address());
      sources.add(source == null ? 0 : source.length());
      length = Math.max(length, source == null ? 0 : source.length());
      overwritesSource |= key.contentEquals(destination);
    }
    if (length == 0) {
      call.database().remove(destination);
    } else if (overwritesSource) {
      long result = call.scratch().extend(length);
      operation.apply(sources, result, length);
      Memory.copy(result, overwrite(call, destination, length), length);
    } else {
      operation.apply(sources, overwrite(call, destination, length), length);
    }
    call.reply().integer(length);
  }

  public static final List<Command> ALL = List.of(GETBIT, SETBIT, BITOP);

  private BitCommands() {}

  private static long overwrite(Call call, Key key, int length) {
    return call.strings().overwrite(key, length, Deadline.NONE, Event.SET);
  }
}
