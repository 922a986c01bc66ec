package dev.larder.lua.library;

import dev.larder.lua.LuaError;
import dev.larder.lua.LuaStack;

/// Reads a format of `struct`, a field at a time.
final class StructFormat {
  private static final int MOST_INTEGER_BYTES = 32;
  private static final int NATIVE_ALIGNMENT = 8;

  private final String format;
  private int at;
  private int alignment = 1;

  /// The field's letter.
  char code;

  /// Its size, which is 0 for a string that sets its own.
  int bytes;

  boolean bigEndian;

  StructFormat(LuaStack stack) {
    format = stack.stringArgument(1).text();
  }

  /// Moves to the next field, and tells whether there is one.
  boolean next() {
    while (at < format.length()) {
      code = format.charAt(at++);
      switch (code) {
        case ' ' -> {}
        case '>', '<' -> bigEndian = code == '>';
        case '!' -> alignment = readAlignment();
        default -> {
          bytes = readSize();
          return true;
        }
      }
    }
    return false;
  }

  /// The bytes to skip, from `offset`, before the field.
  int padding(long offset) {
    int boundary = code == 'c' || bytes == 0 ? 1 : Math.min(bytes, alignment);
    return (int) -offset & (boundary - 1);
  }

  boolean isSigned() {
    return Character.isLowerCase(code);
  }

  private int readSize() {
    return switch (code) {
      case 'b', 'B', 'x' -> Byte.BYTES;
      case 'h', 'H' -> Short.BYTES;
      case 'f' -> Float.BYTES;
      case 'l', 'L', 'T', 'd' -> Long.BYTES;
      case 'c' -> readNumber(1);
      case 's' -> 0;
      case 'i', 'I' -> readIntegerSize();
      default -> throw LuaError.badArgument(1, "invalid format option '" + code + "'");
    };
  }

  private int readIntegerSize() {
    int size = readNumber(Integer.BYTES);
    if (size > MOST_INTEGER_BYTES) {
      throw new LuaError(
          "integral size " + size + " is larger than limit of " + MOST_INTEGER_BYTES);
    }
    return size;
  }

  private int readAlignment() {
    int wanted = readNumber(NATIVE_ALIGNMENT);
    if (Integer.bitCount(wanted) != 1) {
      throw new LuaError("alignment " + wanted + " is not a power of 2");
    }
    return wanted;
  }

  private int readNumber(int fallback) {
    int start = at;
    long number = 0;
    for (; at < format.length() && format.charAt(at) >= '0' && format.charAt(at) <= '9'; at++) {
      number = number * 10 + format.charAt(at) - '0';
      if (number > Integer.MAX_VALUE) {
        throw new LuaError("integral size overflow");
      }
    }
    return at == start ? fallback : (int) number;
  }
}
