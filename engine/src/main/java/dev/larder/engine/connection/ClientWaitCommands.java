package dev.larder.engine.connection;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.Syntax.oneOf;
import static dev.larder.engine.command.Syntax.optional;
import static dev.larder.engine.connection.ClientCommands.subcommand;

import dev.larder.engine.blocking.Timeouts;
import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandTable;
import dev.larder.engine.command.Flag;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.stats.CommandStats;
import dev.larder.engine.stats.Tally;
import java.util.List;
import java.util.Optional;

/// The subcommands of `CLIENT` that make connections wait, or let them go on.
public final class ClientWaitCommands {
  private static final String UNBLOCKED = "UNBLOCKED client unblocked via CLIENT UNBLOCK";
  private static final LongArg ID = Arg.integer("client-id");
  private static final LongArg MILLIS =
      Arg.integer("timeout").failingWith("timeout is not an integer or out of range");
  private static final Flag ERROR = Arg.flag("ERROR");
  private static final Flag WRITE = Arg.flag("WRITE");

  private final Sessions sessions;
  private final Pause pause;
  private final CommandTable commands;
  private final CommandStats stats;

  public ClientWaitCommands(
      Sessions sessions, Pause pause, CommandTable commands, CommandStats stats) {
    this.sessions = sessions;
    this.pause = pause;
    this.commands = commands;
    this.stats = stats;
  }

  public List<Command> all() {
    return List.of(
        subcommand("PAUSE", "3.0.0")
            .args(MILLIS, optional(oneOf("mode", WRITE, Arg.flag("ALL"))))
            .onMismatch(Command.Mismatch.badLastWord(4, "CLIENT PAUSE mode must be WRITE or ALL"))
            .flags(ADMIN)
            .summary("Makes all commands, or those that write, wait for some milliseconds.")
            .handler(this::pause),
        subcommand("UNPAUSE", "6.2.0")
            .flags(ADMIN)
            .summary("Ends a pause of writes early.")
            .handler(this::unpause),
        subcommand("UNBLOCK", "5.0.0")
            .args(ID, optional(oneOf("unblock-type", Arg.flag("TIMEOUT"), ERROR)))
            .onMismatch(
                Command.Mismatch.badLastWord(4, "CLIENT UNBLOCK reason should be TIMEOUT or ERROR"))
            .flags(ADMIN)
            .complexity("O(clients)")
            .summary("Ends another connection's blocking command, as a time-out or with an error.")
            .handler(this::unblock));
  }

  private void pause(Call call) {
    boolean readsToo = !call.has(WRITE);
    long millis = call.get(MILLIS);
    // Zero would mean for ever to a blocking command.
    if (millis != 0) {
      pause.begin(Timeouts.deadline(call, millis), readsToo);
    }
    call.reply().ok();
  }

  private void unpause(Call call) {
    pause.end();
    call.reply().ok();
  }

  private void unblock(Call call) {
    boolean withError = call.has(ERROR);
    long id = call.get(ID);
    Optional<Session> blocked =
        sessions.all().stream()
            .filter(session -> session.id == id && session.isSuspended())
            .findFirst();
    blocked.ifPresent(withError ? this::fail : sessions.suspensions()::timeOut);
    call.reply().integer(blocked.isPresent());
  }

  private void fail(Session session) {
    sessions.suspensions().answer(session, reply -> reply.error(UNBLOCKED));
    stats.countError(UNBLOCKED);
    commands.named(session.lastCommand).map(stats::of).ifPresent(Tally::countFailure);
  }
}
