package dev.larder.engine.script;

import dev.larder.engine.command.CommandException;
import dev.larder.lua.LuaStack;
import dev.larder.lua.LuaType;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/// `redis.register_function`, and what it has collected from the library that is loading.
final class Registrar {
  private static final Pattern NAME = Pattern.compile("\\w+");
  private static final String BAD_NAME =
      "Library names can only contain letters, numbers, or underscores(_) and must be at least one"
          + " character long";

  /// Where one function's arguments are on the stack; 0 for those not given.
  private static final class Arguments {
    int name;
    int callback;
    int description;
    final Set<ScriptFlag> flags = EnumSet.noneOf(ScriptFlag.class);
  }

  private final Map<String, Library.Member> members = new LinkedHashMap<>();
  private boolean open;

  static void checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new CommandException(BAD_NAME);
    }
  }

  void begin() {
    open = true;
  }

  /// Hands over the functions, which the interpreter retains.
  List<Library.Member> end() {
    List<Library.Member> registered = List.copyOf(members.values());
    members.clear();
    open = false;
    return registered;
  }

  int register(LuaStack stack) {
    try {
      require(open, "redis.register_function can only be called on FUNCTION LOAD command");
      require(
          stack.top() == 1 || stack.top() == 2,
          "wrong number of arguments to redis.register_function");
      add(stack, stack.top() == 1 ? named(stack) : positional(stack));
      return 0;
    } catch (CommandException e) {
      throw ErrorTables.raise(stack, e.reply());
    }
  }

  private void add(LuaStack stack, Arguments given) {
    String name = stack.toText(given.name);
    checkName(name);
    String key = name.toLowerCase(Locale.ROOT);
    require(!members.containsKey(key), "Function already exists in the library");
    Optional<String> description =
        given.description == 0 ? Optional.empty() : Optional.of(stack.toText(given.description));
    stack.pushCopy(given.callback);
    var function = new Script(name, stack.retain(), new Declaration(true, given.flags), true);
    members.put(key, new Library.Member(function, description));
  }

  private static Arguments positional(LuaStack stack) {
    require(stack.type(1).isText(), "first argument to redis.register_function must be a string");
    require(
        stack.type(2) == LuaType.FUNCTION,
        "second argument to redis.register_function must be a function");
    var given = new Arguments();
    given.name = 1;
    given.callback = 2;
    return given;
  }

  private static Arguments named(LuaStack stack) {
    require(
        stack.type(1) == LuaType.TABLE,
        "calling redis.register_function with a single argument is only applicable to Lua table"
            + " (representing named arguments).");
    var given = new Arguments();
    // Each value is left on the stack, under the key that goes on.
    for (stack.pushNil(); stack.next(1); stack.insert(-2)) {
      stack.reserve(4);
      require(
          stack.type(-2).isText(),
          "named argument key given to redis.register_function is not a string");
      readNamed(stack, stack.toText(-2).toLowerCase(Locale.ROOT), given);
    }
    require(given.name != 0, "redis.register_function must get a function name argument");
    require(given.callback != 0, "redis.register_function must get a callback argument");
    return given;
  }

  private static void readNamed(LuaStack stack, String key, Arguments given) {
    LuaType type = stack.type(-1);
    int place = stack.top() - 1;
    String mustBe = key + " argument given to redis.register_function must be a ";
    switch (key) {
      case "function_name" -> {
        require(type.isText(), mustBe + "string");
        given.name = place;
      }
      case "description" -> {
        require(type.isText(), mustBe + "string");
        given.description = place;
      }
      case "callback" -> {
        require(type == LuaType.FUNCTION, mustBe + "function");
        given.callback = place;
      }
      case "flags" -> {
        require(
            type == LuaType.TABLE,
            "flags argument to redis.register_function must be a table representing function"
                + " flags");
        readFlags(stack, stack.top(), given.flags);
      }
      default -> throw new CommandException("unknown argument given to redis.register_function");
    }
  }

  private static void readFlags(LuaStack stack, int table, Set<ScriptFlag> flags) {
    for (int position = 1; position <= stack.length(table); position++) {
      stack.pushElement(table, position);
      String label = stack.type(-1).isText() ? stack.toText(-1).toLowerCase(Locale.ROOT) : "";
      flags.add(
          ScriptFlag.labelled(label).orElseThrow(() -> new CommandException("unknown flag given")));
      stack.pop(1);
    }
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new CommandException(problem);
    }
  }
}
