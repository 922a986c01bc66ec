package dev.larder.store.hyperloglog;

import dev.larder.store.Bytes;
import dev.larder.store.Memory;

/// The registers of a dense sketch: six bits each, from the lowest bit of the first byte on.
///
/// A load ends at the last byte that it needs, so that it may reach back into the header but never
/// past the sketch.
public final class Dense {
  static final int REGISTER_BITS = 6;
  static final int REGISTER_MASK = (1 << REGISTER_BITS) - 1;
  static final int BYTES = Sketch.REGISTERS * REGISTER_BITS / Byte.SIZE;

  /// This many registers fill a whole number of bytes.
  static final int GROUP_REGISTERS = 8;

  static final int GROUPS = Sketch.REGISTERS / GROUP_REGISTERS;
  private static final int GROUP_BYTES = BYTES / GROUPS;

  private Dense() {}

  public static int get(Bytes sketch, int index) {
    return Memory.getUnsignedShort(pairHolding(sketch, index)) >>> shiftOf(index) & REGISTER_MASK;
  }

  /// Gives a register that rank unless it has as great a one, and tells whether it did.
  public static boolean raise(Bytes sketch, int index, int rank) {
    int rise = rank - get(sketch, index);
    if (rise > 0) {
      long pair = pairHolding(sketch, index);
      Memory.putShort(pair, Memory.getUnsignedShort(pair) + (rise << shiftOf(index)));
    }
    return rise > 0;
  }

  /// Eight registers, the first in the lowest bits.
  static long group(long sketch, int group) {
    long end = sketch + Sketch.HEADER_BYTES + (group + 1L) * GROUP_BYTES;
    return Memory.getLong(end - Long.BYTES) >>> (Long.SIZE - GROUP_BYTES * Byte.SIZE);
  }

  static void setGroup(long sketch, int group, long registers) {
    long start = sketch + Sketch.HEADER_BYTES + (long) group * GROUP_BYTES;
    Memory.putInt(start, (int) registers);
    Memory.putShort(start + Integer.BYTES, (int) (registers >>> Integer.SIZE));
  }

  private static long pairHolding(Bytes sketch, int index) {
    return sketch.address() + Sketch.HEADER_BYTES + pairOffset(index);
  }

  private static int shiftOf(int index) {
    return index * REGISTER_BITS - pairOffset(index) * Byte.SIZE;
  }

  private static int pairOffset(int index) {
    return (((index + 1) * REGISTER_BITS - 1) >>> 3) - 1;
  }
}
