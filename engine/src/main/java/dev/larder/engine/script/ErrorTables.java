package dev.larder.engine.script;

import static dev.larder.engine.command.AclCategory.STRING;

import dev.larder.lua.LuaError;
import dev.larder.lua.LuaStack;
import dev.larder.lua.LuaType;
import dev.larder.lua.Name;

/// Errors as scripts see them: `{err = "CODE message"}`.
final class ErrorTables {
  static final Name ERR = Name.of("err");

  /// Marks an error that the statistics have seen, when a command failed.
  private static final Name COUNTED = Name.of("ignore_error_stats_update");

  private ErrorTables() {}

  static void push(LuaStack stack, String error) {
    stack.pushTable(0, 1);
    stack.pushString(ERR);
    stack.pushString(error);
    stack.setField(-3);
  }

  static void pushCounted(LuaStack stack, String error) {
    push(stack, error);
    stack.pushString(COUNTED);
    stack.pushBoolean(true);
    stack.setField(-3);
  }

  /// Pushes an error, and gives the exception that raises it.
  static LuaError raise(LuaStack stack, String error) {
    push(stack, error);
    return LuaError.ofTopValue();
  }

  static boolean isCounted(LuaStack stack, int table) {
    stack.pushField(table, COUNTED);
    boolean counted = stack.toBoolean(-1);
    stack.pop(1);
    return counted;
  }

  /// The text of the error that a script raised, whatever its type.
  static String describe(LuaStack stack, int index) {
    LuaType type = stack.type(index);
    return switch (type) {
      case TABLE -> stack.pushField(index, ERR).isText() ? stack.toText(-1) : "ERR unknown error";
      case STRING, NUMBER -> "ERR " + stack.toText(index);
      case BOOLEAN -> "ERR " + stack.toBoolean(index);
      default -> "ERR " + type.label();
    };
  }
}
