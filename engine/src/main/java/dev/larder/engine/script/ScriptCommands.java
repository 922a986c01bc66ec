package dev.larder.engine.script;

import static dev.larder.engine.command.AclCategory.SCRIPTING;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.WRITE;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.Syntax;
import java.util.List;

/// `SCRIPT` and `FUNCTION`. No command loads a script or a function, so a flush finds none.
public final class ScriptCommands {
  private static final Flag ASYNC = Arg.flag("ASYNC");
  private static final Syntax FLUSH_MODE = optional(oneOf("flush-type", ASYNC, Arg.flag("SYNC")));

  private static final Command SCRIPT =
      Command.named("SCRIPT")
          .acl(SCRIPTING)
          .since("2.6.0")
          .complexity("Depends on the subcommand")
          .summary("Manages the cache of scripts.")
          .subcommands(
              Command.named("SCRIPT FLUSH")
                  .args(FLUSH_MODE)
                  .onMismatch(
                      (_, _) -> new CommandException("SCRIPT FLUSH only support SYNC|ASYNC option"))
                  .acl(SCRIPTING)
                  .flags(NO_SCRIPT)
                  .since("2.6.0")
                  .complexity("O(scripts)")
                  .summary("Forgets every script.")
                  .handler(ScriptCommands::flush))
          .container();

  private static final Command FUNCTION =
      Command.named("FUNCTION")
          .acl(SCRIPTING)
          .since("7.0.0")
          .complexity("Depends on the subcommand")
          .summary("Manages the libraries of functions.")
          .subcommands(
              Command.named("FUNCTION FLUSH")
                  .args(FLUSH_MODE)
                  .onMismatch(
                      (call, _) ->
                          call.wordCount() > 3
                              ? CommandException.subcommandSyntax(call)
                              : new CommandException(
                                  "FUNCTION FLUSH only supports SYNC|ASYNC option"))
                  .acl(SCRIPTING)
                  .flags(WRITE, NO_SCRIPT)
                  .since("7.0.0")
                  .complexity("O(functions)")
                  .summary("Removes every library.")
                  .handler(ScriptCommands::flush))
          .container();

  public static final List<Command> ALL = List.of(SCRIPT, FUNCTION);

  private ScriptCommands() {}

  private static void flush(Call call) {
    call.refuseRepeatedOptions();
    call.reply().ok();
  }
}
