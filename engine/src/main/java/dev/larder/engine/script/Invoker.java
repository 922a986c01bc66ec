package dev.larder.engine.script;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.stats.CommandStats;
import dev.larder.lua.Interpreter;
import dev.larder.lua.LuaError;
import dev.larder.lua.LuaStack;
import dev.larder.lua.LuaType;
import dev.larder.lua.Name;
import java.util.List;

/// Runs a script or a function for a request, and writes its reply.
final class Invoker {
  static final String KILLED = "Script killed by user with SCRIPT KILL...";

  /// The word of a request that follows the number of keys.
  static final int FIRST_KEY = 3;

  private static final Name KEYS = Name.of("KEYS");
  private static final Name ARGV = Name.of("ARGV");

  private final Watchdog watchdog;
  private final CommandBridge bridge;
  private final CommandStats stats;

  Invoker(Watchdog watchdog, CommandBridge bridge, CommandStats stats) {
    this.watchdog = watchdog;
    this.bridge = bridge;
    this.stats = stats;
  }

  /// Makes the globals that each script's arguments go in.
  static void declareArguments(LuaStack stack) {
    for (Name name : List.of(KEYS, ARGV)) {
      stack.pushString(name);
      stack.pushBoolean(false);
      stack.setField(LuaStack.GLOBALS);
    }
  }

  void invoke(Call call, Interpreter lua, Script script, int keyCount) {
    Declaration declaration = script.declaration();
    if (declaration.stated()
        && !declaration.has(ScriptFlag.NO_WRITES)
        && call.command().is(CommandFlag.READ_ONLY)) {
      throw new CommandException("Can not execute a script with write flag using *_ro command.");
    }
    if (declaration.has(ScriptFlag.NO_CLUSTER) && call.settings().clustered) {
      throw new CommandException("Can not run script on cluster, 'no-cluster' flag is set.");
    }
    watchdog.begin(call, script);
    bridge.begin(call, declaration);
    try {
      pushCall(call, lua.stack(), script, FIRST_KEY + keyCount);
      Interpreter.Outcome outcome = lua.call(script.isFunction() ? 2 : 0);
      if (outcome != Interpreter.Outcome.RETURNED) {
        writeError(call, lua, script, outcome);
      } else if (!new LuaToReplies(lua.stack(), call, bridge.protocol(), stats).write()) {
        stats.of(call.command()).countFailure();
      }
    } catch (LuaError e) {
      throw outOfMemory(script);
    } finally {
      bridge.end();
      watchdog.end();
      lua.reset();
    }
  }

  private static void pushCall(Call call, LuaStack stack, Script script, int keysEnd) {
    stack.pushRetained(script.reference());
    if (script.isFunction()) {
      pushWords(call, stack, FIRST_KEY, keysEnd);
      pushWords(call, stack, keysEnd, call.wordCount());
    } else {
      stack.pushString(KEYS);
      pushWords(call, stack, FIRST_KEY, keysEnd);
      stack.overwriteField(LuaStack.GLOBALS);
      stack.pushString(ARGV);
      pushWords(call, stack, keysEnd, call.wordCount());
      stack.overwriteField(LuaStack.GLOBALS);
    }
  }

  private static void pushWords(Call call, LuaStack stack, int from, int to) {
    stack.pushTable(to - from, 0);
    for (int word = from; word < to; word++) {
      stack.pushString(call.word(word));
      stack.setElement(-2, word - from + 1);
    }
  }

  private void writeError(Call call, Interpreter lua, Script script, Interpreter.Outcome outcome) {
    if (outcome == Interpreter.Outcome.OUT_OF_MEMORY) {
      throw outOfMemory(script);
    }
    String place =
        lua.errorPlace().isEmpty()
            ? ""
            : " script: " + script.name() + ", on " + lua.errorPlace() + ".";
    if (outcome == Interpreter.Outcome.STOPPED) {
      throw new CommandException(KILLED + place);
    }
    LuaStack stack = lua.stack();
    int raised = stack.top();
    String error = ErrorTables.describe(stack, raised) + place;
    call.reply().error(error);
    if (stack.type(raised) != LuaType.TABLE || !ErrorTables.isCounted(stack, raised)) {
      stats.countError(error);
    }
    stats.of(call.command()).countFailure();
  }

  private static CommandException outOfMemory(Script script) {
    return new CommandException(
        "Error running script " + script.name() + ", not enough memory. See lua-memory-limit.");
  }
}
