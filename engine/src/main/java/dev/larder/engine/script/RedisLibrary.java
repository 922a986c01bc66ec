package dev.larder.engine.script;

import dev.larder.engine.command.CommandException;
import dev.larder.engine.info.Versions;
import dev.larder.engine.keyspace.Audience;
import dev.larder.lua.Interpreter;
import dev.larder.lua.LuaError;
import dev.larder.lua.LuaStack;
import dev.larder.lua.LuaType;
import dev.larder.lua.Sandbox;
import dev.larder.lua.library.Extensions;
import dev.larder.store.Bytes;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The table `redis`.
final class RedisLibrary {
  private static final List<String> LOG_LEVELS = List.of("DEBUG", "VERBOSE", "NOTICE", "WARNING");
  private static final List<Level> LEVELS =
      List.of(Level.TRACE, Level.DEBUG, Level.INFO, Level.WARNING);
  private static final int TO_LOG = 1;
  private static final int TO_REPLICAS = 2;
  private static final List<Audience> AUDIENCES =
      List.of(Audience.NOBODY, Audience.LOG, Audience.REPLICAS, Audience.ALL);

  private final CommandBridge bridge;
  private final RandomGenerator random;
  private final BiConsumer<Level, String> log;

  RedisLibrary(CommandBridge bridge, RandomGenerator random, BiConsumer<Level, String> log) {
    this.bridge = bridge;
    this.random = random;
    this.log = log;
  }

  /// Gives a new interpreter every library.
  void openGlobals(Interpreter lua, boolean forFunctions) {
    LuaStack stack = lua.stack();
    Sandbox.open(lua);
    Extensions.open(lua, random.nextInt());
    stack.pushCopy(LuaStack.GLOBALS);
    pushBasics(lua);
    defineCalls(lua);
    defineReplication(lua);
    if (!forFunctions) {
      // Leftovers of Redis's debugger and of its replication of whole scripts.
      lua.define("breakpoint", it -> result(it, false));
      lua.define("debug", _ -> 0);
      lua.define("replicate_commands", it -> result(it, true));
    }
    stack.setField("redis");
    stack.pop(1);
  }

  /// Pushes a table with the part that a library may also use while it loads.
  void pushBasics(Interpreter lua) {
    LuaStack stack = lua.stack();
    stack.pushTable(0, 0);
    lua.define("log", this::log);
    LOG_LEVELS.forEach(level -> defineNumber(stack, "LOG_" + level, LOG_LEVELS.indexOf(level)));
    stack.pushString(Versions.REDIS);
    stack.setField("REDIS_VERSION");
    defineNumber(
        stack,
        "REDIS_VERSION_NUM",
        Stream.of(Versions.REDIS.split("\\."))
            .mapToInt(Integer::parseInt)
            .reduce(0, (high, low) -> high << Byte.SIZE | low));
  }

  private void defineCalls(Interpreter lua) {
    lua.define(
        "call",
        _ -> {
          if (!bridge.run(lua)) {
            throw LuaError.ofTopValue();
          }
          return 1;
        });
    lua.define(
        "pcall",
        _ -> {
          bridge.run(lua);
          return 1;
        });
    lua.define("acl_check_cmd", stack -> result(stack, bridge.isPermitted(stack)));
    lua.define("setresp", this::setProtocol);
    lua.define("sha1hex", RedisLibrary::sha1Hex);
    lua.define("error_reply", RedisLibrary::errorReply);
    lua.define("status_reply", RedisLibrary::statusReply);
  }

  private void defineReplication(Interpreter lua) {
    Map.of(
            "NONE",
            0,
            "AOF",
            TO_LOG,
            "SLAVE",
            TO_REPLICAS,
            "REPLICA",
            TO_REPLICAS,
            "ALL",
            TO_LOG | TO_REPLICAS)
        .forEach((name, targets) -> defineNumber(lua.stack(), "REPL_" + name, targets));
    lua.define(
        "set_repl",
        stack -> {
          require(stack, stack.top() == 1, "redis.set_repl() requires one argument.");
          require(
              stack,
              ((int) stack.toNumber(1) & ~(TO_LOG | TO_REPLICAS)) == 0,
              "Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.");
          bridge.setAudience(AUDIENCES.get((int) stack.toNumber(1)));
          return 0;
        });
  }

  private int setProtocol(LuaStack stack) {
    require(stack, stack.top() == 1, "redis.setresp() requires one argument.");
    int version = (int) stack.toNumber(1);
    require(stack, version == 2 || version == 3, "RESP version must be 2 or 3.");
    bridge.setProtocol(version);
    return 0;
  }

  private int log(LuaStack stack) {
    require(stack, stack.top() >= 2, "redis.log() requires two arguments or more.");
    require(stack, stack.isNumeric(1), "First argument must be a number (log level).");
    int level = (int) stack.toNumber(1);
    require(stack, level >= 0 && level < LEVELS.size(), "Invalid log level.");
    log.accept(
        LEVELS.get(level),
        IntStream.rangeClosed(2, stack.top())
            .filter(index -> stack.type(index).isText())
            .mapToObj(index -> new String(stack.toBytes(index).toArray(), StandardCharsets.UTF_8))
            .collect(Collectors.joining(" "))
            .replaceAll("\\p{Cntrl}", " "));
    return 0;
  }

  private static int sha1Hex(LuaStack stack) {
    require(stack, stack.top() == 1, "wrong number of arguments");
    stack.pushString(Digest.digitsOf(stack.type(1).isText() ? stack.toBytes(1) : new Bytes()));
    return 1;
  }

  private static int errorReply(LuaStack stack) {
    if (isOneString(stack)) {
      String text = stack.toText(1).replaceFirst("^-", "");
      ErrorTables.push(
          stack,
          (text.contains(" ") ? CommandException.verbatim(text) : new CommandException(text))
              .reply());
    }
    return 1;
  }

  private static int statusReply(LuaStack stack) {
    if (isOneString(stack)) {
      stack.pushTable(0, 1);
      stack.pushString(Tags.OK);
      stack.pushCopy(1);
      stack.setField(-3);
    }
    return 1;
  }

  /// If not, pushes an error for the function to return.
  private static boolean isOneString(LuaStack stack) {
    boolean valid = stack.top() == 1 && stack.type(1) == LuaType.STRING;
    if (!valid) {
      ErrorTables.push(stack, "ERR wrong number or type of arguments");
    }
    return valid;
  }

  private static void require(LuaStack stack, boolean condition, String problem) {
    if (!condition) {
      throw ErrorTables.raise(stack, "ERR " + problem);
    }
  }

  private static int result(LuaStack stack, boolean value) {
    stack.pushBoolean(value);
    return 1;
  }

  private static void defineNumber(LuaStack stack, String name, int value) {
    stack.pushNumber(value);
    stack.setField(name);
  }
}
