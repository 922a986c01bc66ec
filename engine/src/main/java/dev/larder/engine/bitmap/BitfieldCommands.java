package dev.larder.engine.bitmap;

import static dev.larder.engine.command.AclCategory.BITMAP;
import static dev.larder.engine.command.CommandFlag.DENY_OOM;
import static dev.larder.engine.command.CommandFlag.FAST;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.operation;
import static dev.larder.engine.command.Syntax.operations;
import static java.util.Objects.requireNonNull;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyAccess;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.command.Syntax.Operations;
import dev.larder.engine.keyspace.Key;
import dev.larder.store.Bytes;
import dev.larder.store.bits.Bitmap;
import java.util.List;

/// Commands on integers of any width within a string.
///
/// Each goes through its operations twice: first to check them all, and then to carry them out.
public final class BitfieldCommands {
  /// What becomes of a value that does not fit its field.
  private enum Overflow {
    WRAP,
    SAT,
    FAIL
  }

  private static final long NO_WRITE = -1;

  private static final BytesArg TYPE = Arg.string("encoding");
  private static final BytesArg OFFSET = Arg.string("offset");
  private static final LongArg VALUE = Arg.integer("value");
  private static final LongArg INCREMENT = Arg.integer("increment");
  private static final ChoiceArg<Overflow> OVERFLOW =
      Arg.choice("overflow", Overflow.class).failingWith("Invalid OVERFLOW type specified");

  private static final Operations ANY =
      operations(
          "operation",
          operation("GET", TYPE, OFFSET),
          operation("SET", TYPE, OFFSET, VALUE),
          operation("INCRBY", TYPE, OFFSET, INCREMENT),
          operation("OVERFLOW", OVERFLOW));

  private static final KeyArg CHANGED =
      Arg.key("key", RW, ACCESS, UPDATE).narrowedBy(BitfieldCommands::access);

  private static final Command BITFIELD =
      Command.named("BITFIELD")
          .brief()
          .args(CHANGED, ANY)
          .acl(BITMAP)
          .flags(WRITE, DENY_OOM)
          .since("3.2.0")
          .complexity("O(operations)")
          .summary("Reads, sets and adds to integers of any width at any bit of a string.")
          .handler(call -> run(call, call.get(CHANGED)));

  private static final KeyArg READ = Arg.key("key", RO, ACCESS);

  private static final Command BITFIELD_RO =
      Command.named("BITFIELD_RO")
          .brief()
          .args(READ, operations("operation", operation("GET", TYPE, OFFSET)))
          .acl(BITMAP)
          .flags(READ_ONLY, FAST)
          .since("6.0.0")
          .complexity("O(operations)")
          .summary("Reads integers of any width at any bit of a string.")
          .handler(call -> run(call, call.get(READ)));

  public static final List<Command> ALL = List.of(BITFIELD, BITFIELD_RO);

  private BitfieldCommands() {}

  /// Only a request that is well formed and has no `SET` or `INCRBY` counts as a read.
  private static List<KeyAccess> access(Call call, int start) {
    int word = start + 2;
    while (word < call.wordCount()
        && (call.word(word).is("GET") || call.word(word).is("OVERFLOW"))) {
      word += call.word(word).is("GET") ? 3 : 2;
    }
    return word == call.wordCount() ? List.of(RO, ACCESS) : List.of(RW, ACCESS, UPDATE);
  }

  private static void run(Call call, Key key) {
    int replies = 0;
    long lastWrittenBit = NO_WRITE;
    while (call.nextOperation(ANY)) {
      if (call.has(OVERFLOW)) {
        call.get(OVERFLOW);
        continue;
      }
      replies++;
      int width = FieldType.parse(call.get(TYPE)).width();
      long offset = Bitmaps.fieldOffset(call, call.get(OFFSET), width);
      if (writes(call)) {
        call.get(call.has(VALUE) ? VALUE : INCREMENT);
        lastWrittenBit = Math.max(lastWrittenBit, offset + width - 1);
      }
    }
    if (lastWrittenBit != NO_WRITE && call.command().is(READ_ONLY)) {
      throw new CommandException("BITFIELD_RO only supports the GET subcommand");
    }
    call.reply().array(replies);
    carryOut(call, key, lastWrittenBit);
  }

  private static void carryOut(Call call, Key key, long lastWrittenBit) {
    Bytes bitmap = lastWrittenBit == NO_WRITE ? call.strings().read(key) : call.strings().find(key);
    boolean reported = lastWrittenBit != NO_WRITE && Bitmaps.lacks(bitmap, lastWrittenBit);
    if (reported) {
      bitmap = Bitmaps.edit(call, key, lastWrittenBit);
    }
    Overflow overflow = Overflow.WRAP;
    while (call.nextOperation(ANY)) {
      if (call.has(OVERFLOW)) {
        overflow = call.get(OVERFLOW);
        continue;
      }
      FieldType type = FieldType.parse(call.get(TYPE));
      long offset = Bitmaps.fieldOffset(call, call.get(OFFSET), type.width());
      long old = bitmap == null ? 0 : type.wrap(Bitmap.getField(bitmap, offset, type.width()));
      long stored = writes(call) ? answerWrite(call, type, old, overflow) : answerRead(call, old);
      if (stored != old) {
        if (!reported) {
          bitmap = Bitmaps.edit(call, key, lastWrittenBit);
          reported = true;
        }
        Bitmap.setField(requireNonNull(bitmap), offset, type.width(), stored);
      }
    }
  }

  /// Replies to a `GET`, and returns what the field holds afterwards.
  private static long answerRead(Call call, long value) {
    call.reply().integer(value);
    return value;
  }

  /// Replies to a `SET` or an `INCRBY`, and returns what the field is to hold.
  private static long answerWrite(Call call, FieldType type, long old, Overflow overflow) {
    boolean sets = call.has(VALUE);
    long operand = call.get(sets ? VALUE : INCREMENT);
    int excess = sets ? type.excess(operand) : type.excessOfSum(old, operand);
    if (excess != 0 && overflow == Overflow.FAIL) {
      call.reply().nil();
      return old;
    }
    long value = type.wrap(sets ? operand : old + operand);
    if (excess != 0 && overflow == Overflow.SAT) {
      value = excess > 0 ? type.most() : type.least();
    }
    call.reply().integer(sets ? old : value);
    return value;
  }

  private static boolean writes(Call call) {
    return call.has(VALUE) || call.has(INCREMENT);
  }
}
