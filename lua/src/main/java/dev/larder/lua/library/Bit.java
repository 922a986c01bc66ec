package dev.larder.lua.library;

import dev.larder.lua.HostFunction;
import dev.larder.lua.Interpreter;
import dev.larder.lua.LuaStack;
import java.util.HexFormat;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/// `bit`: operations on signed 32-bit integers, as in LuaBitOp.
final class Bit {
  /// Adding this leaves a number, rounded, in the low bits of the sum.
  private static final double ALIGNER = 0x1.8p52;

  private static final int HEX_DIGITS = 8;

  private Bit() {}

  static void define(Interpreter lua) {
    lua.define("tobit", unary(x -> x));
    lua.define("bnot", unary(x -> ~x));
    lua.define("bswap", unary(Integer::reverseBytes));
    lua.define("band", folding((x, y) -> x & y));
    lua.define("bor", folding((x, y) -> x | y));
    lua.define("bxor", folding((x, y) -> x ^ y));
    lua.define("lshift", binary((x, n) -> x << n));
    lua.define("rshift", binary((x, n) -> x >>> n));
    lua.define("arshift", binary((x, n) -> x >> n));
    lua.define("rol", binary(Integer::rotateLeft));
    lua.define("ror", binary(Integer::rotateRight));
    lua.define("tohex", Bit::toHex);
  }

  private static HostFunction unary(IntUnaryOperator operation) {
    return stack -> result(stack, operation.applyAsInt(argument(stack, 1)));
  }

  private static HostFunction binary(IntBinaryOperator operation) {
    return stack -> result(stack, operation.applyAsInt(argument(stack, 1), argument(stack, 2)));
  }

  private static HostFunction folding(IntBinaryOperator operation) {
    return stack -> {
      int bits = argument(stack, 1);
      for (int i = stack.top(); i > 1; i--) {
        bits = operation.applyAsInt(bits, argument(stack, i));
      }
      return result(stack, bits);
    };
  }

  /// A negative number of digits asks for capitals.
  private static int toHex(LuaStack stack) {
    int bits = argument(stack, 1);
    long digits = stack.top() < 2 ? HEX_DIGITS : argument(stack, 2);
    HexFormat format = digits < 0 ? HexFormat.of().withUpperCase() : HexFormat.of();
    stack.pushString(format.toHexDigits(bits, (int) Math.min(Math.abs(digits), HEX_DIGITS)));
    return 1;
  }

  private static int argument(LuaStack stack, int index) {
    return (int) Double.doubleToRawLongBits(stack.numberArgument(index) + ALIGNER);
  }

  private static int result(LuaStack stack, int bits) {
    stack.pushNumber(bits);
    return 1;
  }
}
