package dev.larder.lua;

import static java.util.Objects.requireNonNull;

import dev.larder.store.NativeBuffer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/// Gives an interpreter those of Lua's standard libraries that are safe, and then locks its
/// globals.
public final class Sandbox {
  static final String SOURCE_NAME = "=sandbox";

  private static final Name CHUNK = Name.of(SOURCE_NAME);
  private static final Name ERR = Name.of("err");

  private Sandbox() {}

  public static void open(Interpreter lua) {
    LuaStack stack = lua.stack();
    for (String library : List.of("base", "table", "string", "math", "os")) {
      Api.call(Api.PUSH_CLOSURE, stack.state, Api.function("luaopen_" + library).address(), 0);
      run(lua, 0);
    }
    stack.pushCopy(LuaStack.GLOBALS);
    lua.define("pcall", _ -> pcallWithTextErrors(lua));
    stack.pop(1);

    compileGuards(lua);
    lua.pushFunction("pcall", _ -> pcall(lua));
    lua.pushFunction(
        "checkpoint",
        _ -> {
          lua.checkpoint();
          return 0;
        });
    run(lua, 2);
  }

  /// Makes all that scripts share read-only, so that none leaves a trace for the next.
  public static void seal(Interpreter lua) {
    LuaStack stack = lua.stack();
    stack.pushCopy(LuaStack.GLOBALS);
    refuseUnknownNames(lua);
    stack.freeze();
    stack.pushString("");
    stack.freeze();
    stack.pop(2);
  }

  /// Makes it an error to read what the table on top lacks.
  public static void refuseUnknownNames(Interpreter lua) {
    lua.stack().pushTable(0, 1);
    lua.define(
        "__index",
        stack -> {
          throw new LuaError(
              "Script attempted to access nonexistent global variable '"
                  + stack.stringArgument(2)
                  + "'");
        });
    lua.stack().setMetatable();
  }

  private static int pcall(Interpreter lua) {
    LuaStack stack = lua.stack();
    int arguments = stack.top() - 1;
    if (arguments < 0) {
      throw LuaError.badArgument(1, "value expected");
    }
    stack.pushBoolean(true);
    stack.insert(1);
    if (lua.callProtected(arguments, Interpreter.ALL_RESULTS, 0) == 0) {
      return stack.top();
    }
    stack.pushBoolean(false);
    stack.insert(2);
    return 2;
  }

  /// A failed command raises a table, and scripts expect its text from `pcall`.
  private static int pcallWithTextErrors(Interpreter lua) {
    int results = pcall(lua);
    LuaStack stack = lua.stack();
    if (!stack.toBoolean(-results) && stack.type(-1) == LuaType.TABLE) {
      int error = stack.top();
      stack.pushBoolean(false);
      if (!stack.pushField(error, ERR).isText()) {
        stack.setTop(error);
      }
    }
    return results;
  }

  private static void compileGuards(Interpreter lua) {
    try (InputStream in = requireNonNull(Sandbox.class.getResourceAsStream("sandbox.lua"));
        var source = new NativeBuffer()) {
      source.append(in.readAllBytes());
      if (!lua.compile(source.address(), (int) source.size(), CHUNK)) {
        throw new IllegalStateException(lua.stack().toText(-1));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void run(Interpreter lua, int arguments) {
    if (lua.call(arguments) != Interpreter.Outcome.RETURNED) {
      throw new IllegalStateException("Cannot set up Lua: " + lua.stack().toText(-1));
    }
    lua.reset();
  }
}
