package dev.larder.engine.script;

import static dev.larder.engine.command.AclCategory.SCRIPTING;
import static dev.larder.engine.command.CommandFlag.ALLOW_BUSY;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.command.Syntax.repeated;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.ChoiceArg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Syntax;

/// `SCRIPT`.
final class ScriptCommands {
  /// Either way, the interpreter is closed at once.
  static final Syntax FLUSH_MODE =
      optional(oneOf("flush-type", Arg.flag("ASYNC"), Arg.flag("SYNC")));

  private enum DebugMode {
    YES,
    SYNC,
    NO
  }

  private static final BytesArg SOURCE = Arg.string("script");
  private static final BytesArg DIGEST = Arg.string("sha1");
  private static final ChoiceArg<DebugMode> DEBUG_MODE =
      Arg.choice("mode", DebugMode.class).failingWith("Use SCRIPT DEBUG YES/SYNC/NO");

  private final ScriptCache cache;
  private final Watchdog watchdog;

  ScriptCommands(ScriptCache cache, Watchdog watchdog) {
    this.cache = cache;
    this.watchdog = watchdog;
  }

  Command container() {
    return Command.named("SCRIPT")
        .acl(SCRIPTING)
        .since("2.6.0")
        .complexity("Depends on the subcommand")
        .summary("Manages the cache of scripts.")
        .subcommands(
            subcommand("LOAD")
                .args(SOURCE)
                .flags(STALE)
                .complexity("O(N) for N bytes of source")
                .summary("Compiles a script, keeps it until a flush, and gives its SHA-1.")
                .handler(call -> call.reply().bulk(cache.load(call.get(SOURCE)).name())),
            subcommand("EXISTS")
                .args(repeated(DIGEST))
                .complexity("O(N) for N digests")
                .summary("Tells which of the scripts the server has.")
                .handler(this::exists),
            subcommand("FLUSH")
                .args(FLUSH_MODE)
                .onMismatch(
                    (_, _) -> new CommandException("SCRIPT FLUSH only support SYNC|ASYNC option"))
                .complexity("O(scripts)")
                .summary("Forgets every script.")
                .handler(this::flush),
            subcommand("KILL")
                .flags(ALLOW_BUSY)
                .complexity("O(1)")
                .summary("Stops a busy script that has not written.")
                .handler(call -> watchdog.kill(call, false)),
            subcommand("DEBUG")
                .args(DEBUG_MODE)
                .since("3.2.0")
                .complexity("O(1)")
                .summary("Accepts only NO: Larder has no Lua debugger.")
                .handler(ScriptCommands::debug))
        .container();
  }

  private static CommandBuilder subcommand(String name) {
    return Command.named("SCRIPT " + name).acl(SCRIPTING).flags(NO_SCRIPT).since("2.6.0");
  }

  private void exists(Call call) {
    call.reply().array(call.count(DIGEST));
    for (int i = 0; i < call.count(DIGEST); i++) {
      call.reply().integer(cache.find(call.get(DIGEST, i)) != null);
    }
  }

  private void flush(Call call) {
    call.refuseRepeatedOptions();
    cache.close();
    call.reply().ok();
  }

  private static void debug(Call call) {
    if (call.get(DEBUG_MODE) != DebugMode.NO) {
      throw new CommandException("Larder has no Lua debugger");
    }
    call.reply().ok();
  }
}
