package dev.larder.server.process;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.ALLOW_BUSY;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.NO_MULTI;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;
import static dev.larder.engine.command.CommandFlag.STALE;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;

import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.Flag;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Locale;

/// `SHUTDOWN`. It stops the server, and leaves the JVM to whoever started that.
public final class ShutdownCommand {
  private static final Flag NOSAVE = Arg.flag("NOSAVE");
  private static final Flag SAVE = Arg.flag("SAVE");
  private static final Flag NOW = Arg.flag("NOW");
  private static final Flag FORCE = Arg.flag("FORCE");
  private static final Flag ABORT = Arg.flag("ABORT");

  private final System.Logger log;
  private final Shutdown shutdown;
  private final Runnable stop;

  /// @param stop begins to stop the server, and does not wait
  public ShutdownCommand(System.Logger log, Shutdown shutdown, Runnable stop) {
    this.shutdown = shutdown;
    this.log = log;
    this.stop = stop;
  }

  public List<Command> all() {
    return List.of(
        Command.named("SHUTDOWN")
            .args(
                optional(oneOf("save-selector", NOSAVE, SAVE)),
                optional(NOW),
                optional(FORCE),
                optional(ABORT))
            .flags(ADMIN, NO_SCRIPT, LOADING, STALE, NO_MULTI, ALLOW_BUSY)
            .since("1.0.0")
            .complexity("O(size of all data), if it saves")
            .summary(
                "Saves if there are save points, and stops the server. It sends no reply unless it"
                    + " fails.")
            .handler(this::shutDown));
  }

  private void shutDown(Call call) {
    if (call.has(ABORT)) {
      throw call.count(ABORT) < call.wordCount() - 1
          ? CommandException.syntax()
          : new CommandException("No shutdown in progress.");
    }
    log.log(Level.INFO, "Shutting down, as client " + call.session().id + " asked");
    try {
      shutdown.begin(call.words().stream().map(word -> word.toLowerCase(Locale.ROOT)).toList());
    } catch (IOException e) {
      log.log(Level.WARNING, Shutdown.CALLED_OFF);
      throw new CommandException("Errors trying to SHUTDOWN. Check logs.");
    }
    call.session().closeAfterReply();
    stop.run();
  }
}
