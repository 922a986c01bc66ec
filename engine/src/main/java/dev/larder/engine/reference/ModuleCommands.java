package dev.larder.engine.reference;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;

import dev.larder.engine.command.Command;
import java.util.List;

/// `MODULE`, which tools send to learn what a server can do.
public final class ModuleCommands {
  public static final List<Command> ALL =
      List.of(
          Command.named("MODULE")
              .since("4.0.0")
              .complexity("O(1)")
              .summary("Describes the modules.")
              .subcommands(
                  Command.named("MODULE LIST")
                      .flags(ADMIN, NO_SCRIPT)
                      .since("4.0.0")
                      .complexity("O(1)")
                      .summary("Gives an empty list, since Larder loads no modules.")
                      .handler(call -> call.reply().array(0)))
              .container());

  private ModuleCommands() {}
}
