package dev.larder.engine.script;

import static dev.larder.engine.command.AclCategory.SCRIPTING;
import static dev.larder.engine.command.CommandFlag.MAY_REPLICATE;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.READ_ONLY;
import static dev.larder.engine.command.CommandFlag.RUNS_SCRIPT;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.KeyAccess.ACCESS;
import static dev.larder.engine.command.KeyAccess.RO;
import static dev.larder.engine.command.KeyAccess.RW;
import static dev.larder.engine.command.KeyAccess.UPDATE;
import static dev.larder.engine.command.Syntax.counted;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.KeyArg;
import dev.larder.engine.command.LongArg;
import dev.larder.store.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The commands that run a script or a function.
final class CallCommands {
  private static final BytesArg SOURCE = Arg.string("script");
  private static final BytesArg DIGEST = Arg.string("sha1");
  private static final BytesArg FUNCTION = Arg.string("function");
  private static final LongArg KEY_COUNT = Arg.integer("numkeys");
  private static final LongArg FUNCTION_KEY_COUNT =
      KEY_COUNT.failingWith("Bad number of keys provided");
  private static final KeyArg ANY_KEY = Arg.key("key", RW, ACCESS, UPDATE);
  private static final KeyArg READ_KEY = Arg.key("key", RO, ACCESS);
  private static final BytesArg ARGUMENT = Arg.string("arg");

  private final ScriptCache cache;
  private final Libraries libraries;
  private final Invoker invoker;

  CallCommands(ScriptCache cache, Libraries libraries, Invoker invoker) {
    this.cache = cache;
    this.libraries = libraries;
    this.invoker = invoker;
  }

  List<Command> all() {
    return List.of(
        writing("EVAL", SOURCE, "2.6.0")
            .summary("Runs a Lua script, with no other command between its own.")
            .flagsPerRequest(CallCommands::flagsOfSource)
            .handler(this::eval),
        reading("EVAL_RO", SOURCE)
            .summary("Runs a Lua script that may not write.")
            .flagsPerRequest(CallCommands::flagsOfSource)
            .handler(this::eval),
        writing("EVALSHA", DIGEST, "2.6.0")
            .summary("Runs a script that the server already has, by its SHA-1.")
            .flagsPerRequest(call -> flagsOf(call, cache.find(call.get(DIGEST))))
            .handler(this::evalSha),
        reading("EVALSHA_RO", DIGEST)
            .summary("Runs a script that the server already has, and does not let it write.")
            .flagsPerRequest(call -> flagsOf(call, cache.find(call.get(DIGEST))))
            .handler(this::evalSha),
        writing("FCALL", FUNCTION, "7.0.0")
            .summary("Runs a function of a loaded library.")
            .flagsPerRequest(call -> flagsOf(call, libraries.find(call.get(FUNCTION))))
            .handler(this::callFunction),
        reading("FCALL_RO", FUNCTION)
            .summary("Runs a function that has the flag no-writes.")
            .flagsPerRequest(call -> flagsOf(call, libraries.find(call.get(FUNCTION))))
            .handler(this::callFunction));
  }

  private static CommandBuilder writing(String name, BytesArg subject, String since) {
    return declare(name, subject, ANY_KEY).flags(MAY_REPLICATE).since(since);
  }

  private static CommandBuilder reading(String name, BytesArg subject) {
    return declare(name, subject, READ_KEY).flags(READ_ONLY).since("7.0.0");
  }

  private static CommandBuilder declare(String name, BytesArg subject, KeyArg key) {
    return Command.named(name)
        .args(
            subject,
            KEY_COUNT,
            optional(counted(KEY_COUNT, "key", key)),
            optional(repeated(ARGUMENT)))
        .acl(SCRIPTING)
        .flags(NO_SCRIPT, STALE, RUNS_SCRIPT)
        .replayedAsChanges()
        .complexity("That of the script");
  }

  private static long flagsOfSource(Call call) {
    try {
      return ScriptCache.declarationOf(call.get(SOURCE)).refine(call.command().flagBits());
    } catch (CommandException e) {
      // The handler reports the bad shebang.
      return call.command().flagBits();
    }
  }

  private static long flagsOf(Call call, @Nullable Script script) {
    return (script == null ? Declaration.NONE : script.declaration())
        .refine(call.command().flagBits());
  }

  private void eval(Call call) {
    int keyCount = keyCount(call, KEY_COUNT);
    Script script = cache.evaluate(call.get(SOURCE));
    invoker.invoke(call, cache.machine().lua(), script, keyCount);
  }

  private void evalSha(Call call) {
    Bytes digest = call.get(DIGEST);
    int keyCount = digest.length() == Digest.DIGITS ? keyCount(call, KEY_COUNT) : 0;
    Script script = cache.find(digest);
    if (script == null) {
      throw new CommandException("NOSCRIPT", "No matching script. Please use EVAL.");
    }
    invoker.invoke(call, cache.machine().lua(), script, keyCount);
  }

  private void callFunction(Call call) {
    Script function = libraries.find(call.get(FUNCTION));
    if (function == null) {
      throw new CommandException("Function not found");
    }
    invoker.invoke(call, libraries.machine().lua(), function, keyCount(call, FUNCTION_KEY_COUNT));
  }

  private static int keyCount(Call call, LongArg reading) {
    long count = reading.parse(call.text(KEY_COUNT));
    if (count > call.wordCount() - Invoker.FIRST_KEY) {
      throw new CommandException("Number of keys can't be greater than number of args");
    }
    if (count < 0) {
      throw new CommandException("Number of keys can't be negative");
    }
    return (int) count;
  }
}
