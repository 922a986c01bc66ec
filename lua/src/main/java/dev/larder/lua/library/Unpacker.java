package dev.larder.lua.library;

import dev.larder.lua.LuaError;
import dev.larder.lua.LuaStack;
import dev.larder.store.Bytes;

/// Reads MessagePack, and pushes its values.
final class Unpacker {
  private static final int MOST_DEPTH = 1000;

  /// A size that the input claims is believed only so far before the elements have been seen.
  private static final int MOST_PRESIZED = 1024;

  private final LuaStack stack;
  private final Bytes data;
  private int offset;

  Unpacker(LuaStack stack, Bytes data, int offset) {
    this.stack = stack;
    this.data = data;
    this.offset = offset;
  }

  int offset() {
    return offset;
  }

  void unpack(int depth) {
    if (depth > MOST_DEPTH) {
      throw new LuaError("Found too many nested data structures in input.");
    }
    if (!stack.tryReserve(2)) {
      throw new LuaError(
          "stack overflow (too many return values at once; use unpack_one or unpack_limit"
              + " instead.)");
    }
    int type = (int) read(1);
    if (type < MessagePack.SMALL_MAP || type >= MessagePack.SMALL_NEGATIVE) {
      stack.pushNumber((byte) type);
    } else if (type < MessagePack.SMALL_ARRAY) {
      unpackMap(type - MessagePack.SMALL_MAP, depth);
    } else if (type < MessagePack.SMALL_STRING) {
      unpackArray(type - MessagePack.SMALL_ARRAY, depth);
    } else if (type < MessagePack.NIL) {
      unpackString(type - MessagePack.SMALL_STRING);
    } else if (type >= MessagePack.MAP_16) {
      unpackMap(read(Short.BYTES << type - MessagePack.MAP_16), depth);
    } else if (type >= MessagePack.ARRAY_16) {
      unpackArray(read(Short.BYTES << type - MessagePack.ARRAY_16), depth);
    } else if (type >= MessagePack.STRING_8) {
      unpackString(read(1 << type - MessagePack.STRING_8));
    } else {
      unpackScalar(type);
    }
  }

  private void unpackScalar(int type) {
    switch (type) {
      case MessagePack.NIL -> stack.pushNil();
      case MessagePack.FALSE, MessagePack.TRUE -> stack.pushBoolean(type == MessagePack.TRUE);
      case MessagePack.FLOAT -> stack.pushNumber(Float.intBitsToFloat((int) read(Float.BYTES)));
      case MessagePack.DOUBLE -> stack.pushNumber(Double.longBitsToDouble(read(Double.BYTES)));
      default -> stack.pushNumber(readInteger(type));
    }
  }

  private double readInteger(int type) {
    if (type < MessagePack.UNSIGNED_8 || type > MessagePack.SIGNED_8 + 3) {
      throw new LuaError("Bad data format in input.");
    }
    int bytes = 1 << (type & 3);
    long bits = read(bytes);
    return type < MessagePack.SIGNED_8
        ? Integers.unsignedToDouble(bits)
        : (double) Integers.signExtended(bits, bytes);
  }

  private void unpackString(long length) {
    stack.pushString(data.address() + take(length), length);
  }

  private void unpackArray(long size, int depth) {
    stack.pushTable((int) Math.min(size, MOST_PRESIZED), 0);
    for (long position = 1; position <= size; position++) {
      unpack(depth + 1);
      stack.setElement(-2, (int) position);
    }
  }

  private void unpackMap(long size, int depth) {
    stack.pushTable(0, 0);
    for (long left = size; left > 0; left--) {
      unpack(depth + 1);
      unpack(depth + 1);
      stack.setAnyField(-3);
    }
  }

  private long read(int bytes) {
    return Integers.read(data, take(bytes), bytes, true);
  }

  /// Moves past some bytes, and returns their offset.
  private int take(long bytes) {
    if (bytes > data.length() - offset) {
      throw new LuaError("Missing bytes in input.");
    }
    offset += (int) bytes;
    return offset - (int) bytes;
  }
}
