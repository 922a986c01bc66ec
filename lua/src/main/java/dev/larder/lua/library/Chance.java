package dev.larder.lua.library;

import dev.larder.lua.Interpreter;
import dev.larder.lua.LuaError;
import dev.larder.lua.LuaStack;

/// `math.random` and `math.randomseed` on POSIX's `lrand48`, so that a seed gives the numbers that
/// it gives in Redis. Lua's own would share the C library's generator with the whole process.
final class Chance {
  private static final long MULTIPLIER = 0x5_DEEC_E66DL;
  private static final long INCREMENT = 0xB;
  private static final long STATE_MASK = (1L << 48) - 1;
  private static final long LOW_SEED_BITS = 0x330E;

  private long state;

  Chance(int seed) {
    seed(seed);
  }

  void define(Interpreter lua) {
    lua.define("random", this::random);
    lua.define(
        "randomseed",
        stack -> {
          seed(intArgument(stack, 1));
          return 0;
        });
  }

  private void seed(int seed) {
    state = Integer.toUnsignedLong(seed) << 16 | LOW_SEED_BITS;
  }

  private int random(LuaStack stack) {
    state = (state * MULTIPLIER + INCREMENT) & STATE_MASK;
    double fraction = (double) ((state >>> 17) % Integer.MAX_VALUE) / Integer.MAX_VALUE;
    int arguments = stack.top();
    if (arguments > 2) {
      throw new LuaError("wrong number of arguments");
    }
    if (arguments == 0) {
      stack.pushNumber(fraction);
      return 1;
    }
    double least = arguments == 1 ? 1 : intArgument(stack, 1);
    double most = intArgument(stack, arguments);
    if (least > most) {
      throw LuaError.badArgument(arguments, "interval is empty");
    }
    stack.pushNumber(Math.floor(fraction * (most - least + 1)) + least);
    return 1;
  }

  private static int intArgument(LuaStack stack, int index) {
    return (int) (long) stack.numberArgument(index);
  }
}
