package dev.larder.engine.bitmap;

import static dev.larder.engine.command.AclCategory.BITMAP;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.store.Bytes;
import dev.larder.store.bits.Bitmap;
import java.util.List;

/// Commands that look through a range of a bitmap.
public final class BitRangeCommands {
  /// What the ends of a range count.
  private enum Unit {
    BYTE(Byte.SIZE),
    BIT(1);

    private final int bits;

    Unit(int bits) {
      this.bits = bits;
    }

    long firstBit(Bytes bitmap, long start) {
      return Math.min(fromFront(bitmap, start), size(bitmap)) * bits;
    }

    long lastBit(Bytes bitmap, long end) {
      return (Math.min(fromFront(bitmap, end), size(bitmap) - 1) + 1) * bits - 1;
    }

    private long fromFront(Bytes bitmap, long index) {
      return index < 0 ? Math.max(0, size(bitmap) + index) : index;
    }

    private long size(Bytes bitmap) {
      return (long) bitmap.length() * Byte.SIZE / bits;
    }
  }

  private static final KeyArg KEY = Arg.key("key", RO, ACCESS);
  private static final LongArg START = Arg.integer("start");
  private static final LongArg END = Arg.integer("end");
  private static final ChoiceArg<Unit> UNIT = Arg.choice("unit", Unit.class);

  private static final Command BITCOUNT =
      Command.named("BITCOUNT")
          .brief()
          .args(KEY, optional(START), optional(END), optional(UNIT))
          .acl(BITMAP)
          .flags(READ_ONLY)
          .since("2.6.0")
          .complexity("O(bytes in the range)")
          .summary("Counts the ones in a string, or between a start and an end.")
          .handler(BitRangeCommands::bitCount);

  private static void bitCount(Call call) {
    if (call.has(START) && !call.has(END)) {
      throw CommandException.syntax();
    }
    long start = call.getOr(START, 0);
    long end = call.getOr(END, -1);
    Unit unit = unit(call);
    Bytes bitmap = call.strings().read(call.get(KEY));
    if (bitmap == null || (start < 0 && start > end)) {
      call.reply().integer(0);
      return;
    }
    long first = unit.firstBit(bitmap, start);
    long last = unit.lastBit(bitmap, end);
    call.addOtherBytes(Math.max(0, last - first) / Byte.SIZE);
    call.reply().integer(first > last ? 0 : Bitmap.count(bitmap, first, last));
  }

  private static final LongArg BIT =
      Arg.integer("bit").between(0, 1, "The bit argument must be 1 or 0.");

  private static final Command BITPOS =
      Command.named("BITPOS")
          .brief()
          .args(KEY, BIT, optional(START), optional(END), optional(UNIT))
          .acl(BITMAP)
          .flags(READ_ONLY)
          .since("2.8.7")
          .complexity("O(bytes in the range)")
          .summary(
              "Finds the first 1 or 0 in a string. With no end given, zeros follow the string.")
          .handler(BitRangeCommands::bitPos);

  private static void bitPos(Call call) {
    boolean bit = call.get(BIT) == 1;
    long start = call.getOr(START, 0);
    Unit unit = unit(call);
    long end = call.getOr(END, -1);
    Bytes bitmap = call.strings().read(call.get(KEY));
    if (bitmap == null) {
      call.reply().integer(bit ? Bitmap.NOT_FOUND : 0);
      return;
    }
    long first = unit.firstBit(bitmap, start);
    long last = unit.lastBit(bitmap, end);
    if (first > last) {
      call.reply().integer(Bitmap.NOT_FOUND);
      return;
    }
    long found = Bitmap.find(bitmap, bit, first, last);
    call.addOtherBytes(((found == Bitmap.NOT_FOUND ? last : found) - first) / Byte.SIZE);
    call.reply().integer(found == Bitmap.NOT_FOUND && !bit && !call.has(END) ? last + 1 : found);
  }

  public static final List<Command> ALL = List.of(BITCOUNT, BITPOS);

  private BitRangeCommands() {}

  private static Unit unit(Call call) {
    return call.has(UNIT) ? call.get(UNIT) : Unit.BYTE;
  }
}
