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
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.bits.Bitmap;
import java.util.ArrayList;
import java.util.List;

/// Commands on integers of any width within a string.
///
/// Each reads and checks all its operations before it carries out any.
public final class BitfieldCommands {
  /// What becomes of a value that does not fit its field.
  private enum Overflow {
    WRAP,
    SAT,
    FAIL
  }

  private enum Kind {
    GET,
    SET,
    INCRBY
  }

  private record Operation(
      Kind kind, FieldType type, long offset, long operand, Overflow overflow) {}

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
    var operations = new ArrayList<Operation>();
    long lastWrittenBit = NO_WRITE;
    Overflow overflow = Overflow.WRAP;
    while (call.nextOperation(ANY)) {
      if (call.has(OVERFLOW)) {
        overflow = call.get(OVERFLOW);
        continue;
      }
      FieldType type = FieldType.parse(call.get(TYPE));
      long offset = Bitmaps.fieldOffset(call, call.get(OFFSET), type.width());
      Kind kind = call.has(VALUE) ? Kind.SET : call.has(INCREMENT) ? Kind.INCRBY : Kind.GET;
      long operand = 0;
      if (kind != Kind.GET) {
        operand = call.get(kind == Kind.SET ? VALUE : INCREMENT);
        lastWrittenBit = Math.max(lastWrittenBit, offset + type.width() - 1);
      }
      operations.add(new Operation(kind, type, offset, operand, overflow));
    }
    if (lastWrittenBit != NO_WRITE && call.command().is(READ_ONLY)) {
      throw new CommandException("BITFIELD_RO only supports the GET subcommand");
    }
    call.reply().array(operations.size());
    carryOut(call, key, operations, lastWrittenBit);
  }

  private static void carryOut(
      Call call, Key key, List<Operation> operations, long lastWrittenBit) {
    Bytes bitmap = lastWrittenBit == NO_WRITE ? call.strings().read(key) : call.strings().find(key);
    boolean reported = lastWrittenBit != NO_WRITE && Bitmaps.lacks(bitmap, lastWrittenBit);
    if (reported) {
      bitmap = Bitmaps.edit(call, key, bitmap, lastWrittenBit);
    }
    for (Operation operation : operations) {
      FieldType type = operation.type;
      long old =
          bitmap == null ? 0 : type.wrap(Bitmap.getField(bitmap, operation.offset, type.width()));
      long stored = answer(call.reply(), operation, old);
      if (stored != old) {
        if (!reported) {
          bitmap = Bitmaps.edit(call, key, bitmap, lastWrittenBit);
          reported = true;
        }
        Bitmap.setField(requireNonNull(bitmap), operation.offset, type.width(), stored);
      }
    }
  }

  /// Replies to an operation, and returns what the field is to hold.
  private static long answer(RespWriter reply, Operation operation, long old) {
    if (operation.kind == Kind.GET) {
      reply.integer(old);
      return old;
    }
    boolean sets = operation.kind == Kind.SET;
    FieldType type = operation.type;
    int excess = sets ? type.excess(operation.operand) : type.excessOfSum(old, operation.operand);
    if (excess != 0 && operation.overflow == Overflow.FAIL) {
      reply.nil();
      return old;
    }
    long value = type.wrap(sets ? operation.operand : old + operation.operand);
    if (excess != 0 && operation.overflow == Overflow.SAT) {
      value = excess > 0 ? type.most() : type.least();
    }
    reply.integer(sets ? old : value);
    return value;
  }
}
