package dev.larder.engine.script;

import dev.larder.engine.command.CommandException;
import dev.larder.lua.Interpreter;
import dev.larder.lua.LuaStack;
import dev.larder.lua.Name;
import dev.larder.lua.Sandbox;
import dev.larder.store.Bytes;
import java.util.List;

/// Runs the source of a library, to learn its functions.
///
/// A library's globals are an empty table that looks names up elsewhere: while it loads in a table
/// that has only a part of `redis`, and afterwards in the interpreter's real globals.
final class LibraryLoader {
  private static final Name CHUNK = Name.of("@user_function");
  private static final Name INDEX = Name.of("__index");

  private final Registrar registrar = new Registrar();
  private final Watchdog watchdog;
  private final RedisLibrary redis;
  private final Machine machine;

  // Tables that the interpreter retains.
  private int globals;
  private int globalsMetatable;
  private int loadingNames;

  LibraryLoader(Watchdog watchdog, RedisLibrary redis) {
    this.watchdog = watchdog;
    this.redis = redis;
    machine = new Machine(watchdog, this::setUp);
  }

  Machine machine() {
    return machine;
  }

  /// @param timed whether a body that runs long is an error
  /// @throws CommandException if the source is not a library
  Library load(String name, Bytes source, Shebang shebang, boolean timed) {
    Interpreter lua = machine.lua();
    String text = source.text();
    registrar.begin();
    try {
      run(lua, source, shebang.bytes(), timed);
    } catch (RuntimeException e) {
      release(registrar.end());
      throw e;
    } finally {
      lua.reset();
    }
    List<Library.Member> members = registrar.end();
    if (members.isEmpty()) {
      throw new CommandException("No functions registered");
    }
    return new Library(name, text, members);
  }

  void release(List<Library.Member> members) {
    members.forEach(member -> machine.lua().stack().release(member.function().reference()));
  }

  private void run(Interpreter lua, Bytes source, int skipped, boolean timed) {
    LuaStack stack = lua.stack();
    if (!lua.compile(source.address() + skipped, source.length() - skipped, CHUNK)) {
      throw new CommandException("Error compiling function: " + stack.toText(-1));
    }
    stack.pushRetained(globals);
    stack.setEnvironment();
    stack.pushRetained(loadingNames);
    lookNamesUpInTop(stack);
    watchdog.beginLoad(timed);
    Interpreter.Outcome outcome = lua.call(0);
    watchdog.beginLoad(false);
    stack.pushCopy(LuaStack.GLOBALS);
    lookNamesUpInTop(stack);
    if (outcome != Interpreter.Outcome.RETURNED) {
      String cause =
          outcome == Interpreter.Outcome.STOPPED
              ? "ERR FUNCTION LOAD timeout"
              : ErrorTables.describe(stack, stack.top());
      throw new CommandException("Error registering functions: " + cause);
    }
  }

  private void lookNamesUpInTop(LuaStack stack) {
    stack.pushRetained(globalsMetatable);
    stack.pushString(INDEX);
    stack.pushCopy(-3);
    stack.overwriteField(stack.top() - 2);
    stack.pop(2);
  }

  private void setUp(Interpreter lua) {
    LuaStack stack = lua.stack();
    redis.openGlobals(lua, true);
    Sandbox.seal(lua);

    stack.pushTable(0, 1);
    redis.pushBasics(lua);
    lua.define("register_function", registrar::register);
    Sandbox.refuseUnknownNames(lua);
    stack.setField("redis");
    Sandbox.refuseUnknownNames(lua);
    stack.freeze();
    loadingNames = stack.retain();

    stack.pushTable(0, 0);
    stack.pushTable(0, 1);
    stack.pushCopy(LuaStack.GLOBALS);
    stack.setField("__index");
    stack.pushCopy(-1);
    globalsMetatable = stack.retain();
    stack.setMetatable();
    stack.freeze();
    globals = stack.retain();
  }
}
