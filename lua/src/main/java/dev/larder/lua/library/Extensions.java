package dev.larder.lua.library;

import dev.larder.lua.Interpreter;
import dev.larder.lua.LuaStack;
import dev.larder.lua.Name;
import java.util.function.Consumer;

/// Adds every library of this package to an interpreter's globals.
public final class Extensions {
  private static final Name MATH = Name.of("math");

  private Extensions() {}

  /// Adds them, and starts `math.random` from a seed.
  public static void open(Interpreter lua, int seed) {
    LuaStack stack = lua.stack();
    stack.pushCopy(LuaStack.GLOBALS);
    add(lua, "cjson", new Json()::define);
    add(lua, "cmsgpack", MessagePack::define);
    add(lua, "struct", Struct::define);
    add(lua, "bit", Bit::define);
    stack.pushField(LuaStack.GLOBALS, MATH);
    new Chance(seed).define(lua);
    stack.pop(2);
  }

  private static void add(Interpreter lua, String name, Consumer<Interpreter> define) {
    lua.stack().pushTable(0, 0);
    define.accept(lua);
    lua.stack().setField(name);
  }
}
