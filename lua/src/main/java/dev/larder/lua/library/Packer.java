package dev.larder.lua.library;

import dev.larder.lua.LuaStack;
import dev.larder.lua.LuaType;
import dev.larder.lua.StringBuild;
import dev.larder.store.Bytes;

/// Writes Lua values as MessagePack, each in its shortest form.
final class Packer {
  /// A table nested deeper is written as nil, which also ends a cycle.
  private static final int MOST_DEPTH = 16;

  private static final int MOST_SMALL_ELEMENTS = 15;
  private static final int MOST_SMALL_STRING_BYTES = 31;
  private static final int LEAST_SMALL_INTEGER = -32;

  private final LuaStack stack;
  private final StringBuild packed;

  Packer(LuaStack stack, StringBuild packed) {
    this.stack = stack;
    this.packed = packed;
  }

  /// @param index a positive one
  void pack(int index, int depth) {
    switch (stack.type(index)) {
      case BOOLEAN -> packed.add(stack.toBoolean(index) ? MessagePack.TRUE : MessagePack.FALSE);
      case NUMBER -> packNumber(stack.toNumber(index));
      case STRING -> packString(stack.toBytes(index));
      case LuaType type when type == LuaType.TABLE && depth < MOST_DEPTH ->
          packTable(index, depth + 1);
      default -> packed.add(MessagePack.NIL);
    }
  }

  private void packNumber(double number) {
    if (number == (double) (long) number && number < 0x1p63) {
      packInteger((long) number);
    } else if (number == (float) number) {
      put(MessagePack.FLOAT, Float.floatToRawIntBits((float) number), Float.BYTES);
    } else {
      put(MessagePack.DOUBLE, Double.doubleToRawLongBits(number), Double.BYTES);
    }
  }

  private void packInteger(long value) {
    if (value >= LEAST_SMALL_INTEGER && value <= Byte.MAX_VALUE) {
      packed.add((int) value);
    } else if (value > 0) {
      putWidened(MessagePack.UNSIGNED_8, 1, value, value);
    } else {
      putWidened(MessagePack.SIGNED_8, 1, value, ~value << 1);
    }
  }

  private void packString(Bytes string) {
    if (string.length() <= MOST_SMALL_STRING_BYTES) {
      packed.add(MessagePack.SMALL_STRING | string.length());
    } else {
      putWidened(MessagePack.STRING_8, 1, string.length(), string.length());
    }
    packed.add(string.address(), string.length());
  }

  private void packTable(int table, int depth) {
    stack.reserve(3);
    TableShape shape = TableShape.of(stack, table);
    int top = stack.top();
    if (shape.highestPosition() == shape.size()) {
      putSize(MessagePack.SMALL_ARRAY, MessagePack.ARRAY_16, shape.size());
      for (int position = 1; position <= shape.size(); position++) {
        stack.pushElement(table, position);
        pack(top + 1, depth);
        stack.pop(1);
      }
    } else {
      putSize(MessagePack.SMALL_MAP, MessagePack.MAP_16, shape.size());
      for (stack.pushNil(); stack.next(table); stack.pop(1)) {
        pack(top + 1, depth);
        pack(top + 2, depth);
      }
    }
  }

  private void putSize(int smallType, int wideType, int size) {
    if (size <= MOST_SMALL_ELEMENTS) {
      packed.add(smallType | size);
    } else {
      putWidened(wideType, Short.BYTES, size, size);
    }
  }

  /// Writes the first form, from one of `leastBytes` on, that has room for the bits of `span`.
  private void putWidened(int narrowestType, int leastBytes, long value, long span) {
    int type = narrowestType;
    int bytes = leastBytes;
    for (; bytes < Long.BYTES && span >>> bytes * Byte.SIZE != 0; bytes *= 2) {
      type++;
    }
    put(type, value, bytes);
  }

  private void put(int type, long value, int bytes) {
    packed.add(type);
    packed.addInteger(value, bytes, true);
  }
}
