package dev.larder.server.admin;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.debug.DebugCommands;
import dev.larder.resp.Words;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;

/// The subcommands of `DEBUG` that need a thread or the log.
public final class ProcessDebugCommands {
  private static final BytesArg SECONDS = Arg.floating("seconds");
  private static final BytesArg MESSAGE = Arg.string("message");

  private ProcessDebugCommands() {}

  public static List<Command> all(System.Logger log) {
    return List.of(
        DebugCommands.subcommand("LOG")
            .args(MESSAGE)
            .complexity("O(1)")
            .summary("Writes the message to the server's log.")
            .handler(
                call -> {
                  log.log(Level.WARNING, "DEBUG LOG: " + Words.quote(call.get(MESSAGE).text()));
                  call.reply().ok();
                }),
        DebugCommands.subcommand("SLEEP")
            .args(SECONDS)
            .complexity("O(seconds)")
            .summary("Stops the whole server for a while.")
            .handler(ProcessDebugCommands::sleep));
  }

  private static void sleep(Call call) {
    try {
      Thread.sleep(Duration.ofNanos((long) (Double.parseDouble(call.get(SECONDS).text()) * 1e9)));
    } catch (NumberFormatException e) {
      throw new CommandException("value is not a valid float");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    call.reply().ok();
  }
}
