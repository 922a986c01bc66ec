package dev.larder.lua.library;

import dev.larder.lua.Interpreter;
import dev.larder.lua.LuaError;
import dev.larder.lua.LuaStack;
import dev.larder.lua.StringBuild;
import dev.larder.store.Bytes;

/// `cmsgpack`: values to and from MessagePack.
final class MessagePack {
  // The first bytes of the format's types. Wider forms of a type follow its narrowest.
  static final int SMALL_MAP = 0x80;
  static final int SMALL_ARRAY = 0x90;
  static final int SMALL_STRING = 0xA0;
  static final int NIL = 0xC0;
  static final int FALSE = 0xC2;
  static final int TRUE = 0xC3;
  static final int FLOAT = 0xCA;
  static final int DOUBLE = 0xCB;
  static final int UNSIGNED_8 = 0xCC;
  static final int SIGNED_8 = 0xD0;
  static final int STRING_8 = 0xD9;
  static final int ARRAY_16 = 0xDC;
  static final int MAP_16 = 0xDE;
  static final int SMALL_NEGATIVE = 0xE0;

  private MessagePack() {}

  static void define(Interpreter lua) {
    lua.define("pack", MessagePack::pack);
    lua.define("unpack", stack -> unpack(stack, 0, 0));
    lua.define("unpack_one", stack -> unpack(stack, 1, stack.integerArgument(2, 0)));
    lua.define(
        "unpack_limit",
        stack -> unpack(stack, (long) stack.numberArgument(2), stack.integerArgument(3, 0)));
  }

  private static int pack(LuaStack stack) {
    int arguments = stack.top();
    if (arguments == 0) {
      throw LuaError.badArgument(0, "MessagePack pack needs input.");
    }
    StringBuild packed = stack.startString();
    var packer = new Packer(stack, packed);
    for (int argument = 1; argument <= arguments; argument++) {
      packer.pack(argument, 0);
    }
    stack.pushString(packed);
    return 1;
  }

  /// With a limit or an offset, the first result is the offset of the rest, or -1 if none is left.
  private static int unpack(LuaStack stack, long limit, long offset) {
    Bytes data = stack.stringArgument(1);
    if (offset < 0 || limit < 0) {
      throw new LuaError(
          "Invalid request to unpack with offset of "
              + offset
              + " and limit of "
              + data.length()
              + ".");
    }
    if (offset > data.length()) {
      throw new LuaError(
          "Start offset " + offset + " greater than input length " + data.length() + ".");
    }
    boolean whole = limit == 0 && offset == 0;
    var unpacker = new Unpacker(stack, data, (int) offset);
    stack.setTop(0);
    for (long count = 0; unpacker.offset() < data.length() && (whole || count < limit); count++) {
      unpacker.unpack(0);
    }
    if (!whole) {
      stack.pushNumber(unpacker.offset() == data.length() ? -1 : unpacker.offset());
      stack.insert(1);
    }
    return stack.top();
  }
}
