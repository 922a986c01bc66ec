package dev.larder.lua.library;

import dev.larder.lua.Interpreter;
import dev.larder.lua.LuaError;
import dev.larder.lua.LuaStack;
import dev.larder.lua.StringBuild;
import dev.larder.store.Bytes;

/// `struct`: C structures to and from strings, little-endian unless the format says otherwise.
final class Struct {
  private Struct() {}

  static void define(Interpreter lua) {
    lua.define("pack", Struct::pack);
    lua.define("unpack", Struct::unpack);
    lua.define("size", Struct::size);
  }

  private static int pack(LuaStack stack) {
    var field = new StructFormat(stack);
    StringBuild packed = stack.startString();
    // The first missing argument is reported as nil.
    stack.pushNil();
    for (int argument = 2; field.next(); ) {
      packed.addInteger(0, field.padding(packed.size()), false);
      switch (field.code) {
        case 'x' -> packed.add(0);
        case 'c', 's' -> packString(stack, argument++, field, packed);
        default ->
            packed.addInteger(
                bitsOf(stack.numberArgument(argument++), field), field.bytes, field.bigEndian);
      }
    }
    stack.pushString(packed);
    return 1;
  }

  private static long bitsOf(double number, StructFormat field) {
    return switch (field.code) {
      case 'f' -> Float.floatToRawIntBits((float) number);
      case 'd' -> Double.doubleToRawLongBits(number);
      default -> Integers.bitsOf(number);
    };
  }

  private static void packString(
      LuaStack stack, int argument, StructFormat field, StringBuild packed) {
    Bytes string = stack.stringArgument(argument);
    if (string.length() < field.bytes) {
      throw LuaError.badArgument(argument + 1, "string too short");
    }
    packed.add(string.address(), field.bytes == 0 ? string.length() : field.bytes);
    if (field.code == 's') {
      packed.add(0);
    }
  }

  private static int unpack(LuaStack stack) {
    var field = new StructFormat(stack);
    Bytes data = stack.stringArgument(2);
    long offset = stack.integerArgument(3, 1) - 1;
    if (offset < 0) {
      throw LuaError.badArgument(3, "offset must be 1 or greater");
    }
    stack.setTop(0);
    while (field.next()) {
      offset += field.padding(offset);
      requireBytes(data, offset, field.bytes);
      stack.reserve(2);
      offset += unpackField(stack, field, data, (int) offset);
    }
    stack.pushNumber((double) (offset + 1));
    return stack.top();
  }

  /// Returns the bytes that the field took.
  private static long unpackField(LuaStack stack, StructFormat field, Bytes data, int offset) {
    switch (field.code) {
      case 'x' -> {}
      case 'c' -> {
        long length = field.bytes == 0 ? popLength(stack) : field.bytes;
        requireBytes(data, offset, length);
        stack.pushString(data.address() + offset, length);
        return length;
      }
      case 's' -> {
        int length = terminatedLength(data, offset);
        stack.pushString(data.address() + offset, length);
        return length + 1L;
      }
      default ->
          stack.pushNumber(
              numberOf(Integers.read(data, offset, field.bytes, field.bigEndian), field));
    }
    return field.bytes;
  }

  private static double numberOf(long bits, StructFormat field) {
    return switch (field.code) {
      case 'f' -> Float.intBitsToFloat((int) bits);
      case 'd' -> Double.longBitsToDouble(bits);
      default ->
          field.isSigned()
              ? (double) Integers.signExtended(bits, field.bytes)
              : Integers.unsignedToDouble(bits);
    };
  }

  private static long popLength(LuaStack stack) {
    if (stack.top() == 0 || !stack.isNumeric(-1)) {
      throw new LuaError("format 'c0' needs a previous size");
    }
    long length = (long) stack.toNumber(-1);
    stack.pop(1);
    return length;
  }

  private static int terminatedLength(Bytes data, int offset) {
    for (int at = offset; at < data.length(); at++) {
      if (data.at(at) == 0) {
        return at - offset;
      }
    }
    throw new LuaError("unfinished string in data");
  }

  private static void requireBytes(Bytes data, long offset, long bytes) {
    if (offset < 0 || bytes < 0 || bytes > data.length() - offset) {
      throw LuaError.badArgument(2, "data string too short");
    }
  }

  private static int size(LuaStack stack) {
    long size = 0;
    for (var field = new StructFormat(stack); field.next(); ) {
      if (field.code == 's' || (field.code == 'c' && field.bytes == 0)) {
        throw LuaError.badArgument(
            1, "option '" + (field.code == 's' ? "s" : "c0") + "' has no fixed size");
      }
      size += (long) field.padding(size) + field.bytes;
    }
    stack.pushNumber((double) size);
    return 1;
  }
}
