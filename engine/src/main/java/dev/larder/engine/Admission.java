package dev.larder.engine;

import dev.larder.engine.client.Session;
import dev.larder.engine.command.Batch;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.Gates;
import dev.larder.engine.command.Traits;
import dev.larder.engine.eviction.Evictor;
import dev.larder.engine.keyspace.Snapshots;
import dev.larder.engine.transaction.Transactions;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Decides whether a request may run, by the checks that Redis makes and in their order.
final class Admission {
  private static final int MOST_QUOTED_BYTES = 128;

  private final Snapshots snapshots;
  private final SnapshotBrake brake;
  private final Gates gates;
  private final Evictor evictor;
  private final Transactions transactions;
  private boolean outOfMemory;

  Admission(
      Snapshots snapshots,
      SnapshotBrake brake,
      Gates gates,
      Evictor evictor,
      Transactions transactions) {
    this.snapshots = snapshots;
    this.brake = brake;
    this.gates = gates;
    this.evictor = evictor;
    this.transactions = transactions;
  }

  /// Whether a request has to be offered again later.
  boolean holdsBack(Batch batch, int request) {
    Session session = batch.session(request);
    if (session.isClosing() || session.isSuspended() || session.link.isBackedUp()) {
      return true;
    }
    Command command = batch.command(request);
    boolean anythingHolds = snapshots.isRunning() || gates.mayHoldBack();
    if (!anythingHolds
        || command == null
        || !command.accepts(batch.requests().wordCount(request))) {
      return false;
    }
    Traits traits = transactions.traitsOf(batch.call(request));
    return (snapshots.isRunning() && brake.holdsBack(batch, request, traits))
        || gates.holdBack(batch.call(request), traits);
  }

  /// Whether the request last admitted could have used room, and there was none.
  boolean isOutOfMemory() {
    return outOfMemory;
  }

  /// Whether a script is half way, so that no other request may touch a key.
  boolean isBusy() {
    return gates.isBusy();
  }

  /// Makes room for a request, or throws the error that refuses it.
  void admit(Call call, @Nullable Command command) {
    try {
      if (command == null) {
        throw unknownCommand(call);
      }
      checkForm(call, command);
      checkState(call, command);
    } catch (CommandException e) {
      throw call.isNested() ? e : transactions.refuse(call.session(), command, e);
    }
  }

  private static void checkForm(Call call, Command command) {
    if (command.hasSubcommands() && call.wordCount() > 1) {
      throw unknownSubcommand(call);
    }
    if (!call.isNested()) {
      call.session().lastCommand = command.name();
    }
    if (!command.accepts(call.wordCount())) {
      throw CommandException.wrongArity(command);
    }
    if (command.is(CommandFlag.PROTECTED)
        && !call.settings().debugAccess.allows(call.session().link.isLocal())) {
      throw new CommandException(
          "DEBUG command not allowed. If the enable-debug-command option is set to \"local\", you"
              + " can run it from a local connection, otherwise you need to set this option in the"
              + " configuration file, and then restart the server.");
    }
  }

  private void checkState(Call call, Command command) {
    Session session = call.session();
    if (session.needsAuthentication() && !command.is(CommandFlag.NO_AUTH) && !call.isNested()) {
      throw new CommandException("NOAUTH", "Authentication required.");
    }
    if (session.queueing && command.is(CommandFlag.NO_MULTI)) {
      throw new CommandException("Command not allowed inside a transaction");
    }
    Traits traits = transactions.traitsOf(call);
    gates.checkBeforeMemory(call, traits);
    if (!session.replaying && !call.isNested() && !gates.isBusy()) {
      makeRoom(traits);
    }
    gates.checkAfterMemory(call, traits);
  }

  /// A script that may write gets room if there is any, and is refused only when it does write.
  private void makeRoom(Traits traits) {
    boolean needsRoom = traits.any(CommandFlag.DENY_OOM);
    boolean mayNeedRoom =
        traits.any(CommandFlag.RUNS_SCRIPT) && traits.any(CommandFlag.MAY_REPLICATE);
    outOfMemory = !evictor.admit(needsRoom || mayNeedRoom);
    if (outOfMemory && needsRoom) {
      throw CommandException.outOfMemory();
    }
  }

  private static CommandException unknownCommand(Call call) {
    if (call.word(0).is("POST") || call.word(0).is("Host:")) {
      // A web page can make a browser send commands in the body of an HTTP request.
      call.session().kill();
    }
    var quoted = new StringBuilder();
    for (int i = 1; i < call.wordCount() && quoted.length() < MOST_QUOTED_BYTES; i++) {
      String word = call.word(i).text(MOST_QUOTED_BYTES - quoted.length());
      quoted.append('\'').append(word).append("' ");
    }
    return new CommandException(
        "unknown command '"
            + call.word(0).text(MOST_QUOTED_BYTES)
            + "', with args beginning with: "
            + quoted);
  }

  private static CommandException unknownSubcommand(Call call) {
    String container = call.command().name().toUpperCase(Locale.ROOT);
    return new CommandException(
        "unknown subcommand '"
            + call.word(1).text(MOST_QUOTED_BYTES)
            + "'. Try "
            + container
            + " HELP.");
  }
}
