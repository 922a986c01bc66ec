package dev.larder.server.aof;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.BLOCKING;
import static dev.larder.engine.command.CommandFlag.NO_SCRIPT;

import dev.larder.engine.Engine;
import dev.larder.engine.blocking.Timeouts;
import dev.larder.engine.client.Holds;
import dev.larder.engine.client.Suspensions;
import dev.larder.engine.command.AclCategory;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.debug.DebugCommands;
import dev.larder.resp.RespWriter;
import dev.larder.server.config.ConfigCommands;
import dev.larder.server.snapshot.SaveCommands;
import java.io.IOException;
import java.util.List;

/// `BGREWRITEAOF`, `WAITAOF`, `DEBUG LOADAOF`, and the reply to `CONFIG SET appendonly`.
public final class LogCommands {
  private static final LongArg LOCAL = Arg.integer("numlocal").between(0, 1);
  private static final LongArg REPLICAS =
      Arg.integer("numreplicas")
          .between(0, Long.MAX_VALUE)
          .failingWith("value is out of range, must be positive");
  private static final LongArg TIMEOUT =
      Arg.integer("timeout").failingWith("timeout is not an integer or out of range");
  private static final String OFF =
      "WAITAOF cannot be used when numlocal is set but appendonly is disabled.";

  private final Engine engine;
  private final Holds holds;
  private final AppendLog log;
  private final LogLoader loader;

  public LogCommands(Engine engine, AppendLog log, LogLoader loader) {
    this.engine = engine;
    this.log = log;
    this.loader = loader;
    holds = engine.sessions().holds();
  }

  public void declare(ConfigCommands config) {
    config.answerChangesOf("appendonly", this::answerSwitch);
    engine
        .commands()
        .add(
            "server",
            List.of(
                Command.named("BGREWRITEAOF")
                    .flags(ADMIN, NO_SCRIPT)
                    .since("1.0.0")
                    .complexity("O(1)")
                    .summary("Starts to replace the log with a snapshot, while clients go on.")
                    .handler(this::rewrite)));
    engine
        .commands()
        .add(
            "generic",
            List.of(
                Command.named("WAITAOF")
                    .args(LOCAL, REPLICAS, TIMEOUT)
                    .flags(BLOCKING)
                    .acl(AclCategory.CONNECTION)
                    .since("7.2.0")
                    .complexity("O(1)")
                    .summary(
                        "Waits until the connection's writes are on this server's disk, on those of"
                            + " so many replicas, or both.")
                    .handler(this::await)));
    engine
        .commands()
        .extend(
            "debug",
            List.of(
                DebugCommands.subcommand("LOADAOF")
                    .replayedAsChanges()
                    .complexity("O(size of the log)")
                    .summary("Replaces all data with what loading the log gives.")
                    .handler(this::reload)));
  }

  /// If the client that turns the log on waits for it, the writers need not.
  private void answerSwitch(Call call) {
    if (!isSwitchSettled() && call.mayBlock() && !engine.loading().isOn()) {
      holds.await(call.session(), Suspensions.NEVER, this::isSwitchSettled, this::endSwitch);
    } else if (log.isMissing() && log.failure() != null) {
      endSwitch(call.reply());
    } else {
      log.announce();
      call.reply().ok();
    }
  }

  private boolean isSwitchSettled() {
    return !log.isMissing() || log.failure() != null;
  }

  private void endSwitch(RespWriter reply) {
    String failure = log.failure();
    if (!log.isMissing()) {
      reply.ok();
    } else if (failure == null) {
      reply.error("UNBLOCKED The log is still being written");
    } else {
      reply.error(
          "MISCONF "
              + FailingLogGate.message(failure)
              + ". Writes are refused until a retry succeeds, or appendonly is set to no.");
    }
  }

  private void rewrite(Call call) {
    if (log.isRewriting()) {
      throw new CommandException("Background append only file rewriting already in progress");
    }
    try {
      Rewrite rewrite = log.startRewrite();
      if (!call.isNested()) {
        call.keyspace().snapshots().beginIfIdle();
      }
      String state = rewrite.isWaiting() ? "scheduled" : "started";
      call.reply().simple("Background append only file rewriting " + state);
    } catch (IOException e) {
      throw SaveCommands.refusal(e);
    }
  }

  private void await(Call call) {
    boolean local = call.get(LOCAL) == 1;
    long replicas = call.get(REPLICAS);
    long deadline = Timeouts.deadline(call, call.get(TIMEOUT));
    if (holds.replicas().hasPrimary()) {
      throw new CommandException(
          "WAITAOF cannot be used with replica instances. Please also note that writes to replicas"
              + " are just local and are not propagated.");
    }
    if (local && !log.isOn()) {
      throw new CommandException(OFF);
    }
    var goal = new Goal(call.session().client().writeOffset, local, replicas);
    if (goal.isSettled() || !call.mayBlock()) {
      goal.answer(call.reply());
      return;
    }
    holds.await(call.session(), deadline, goal::isSettled, goal::answer);
    if (local) {
      log.hurry();
    }
    if (replicas > 0) {
      holds.replicas().askForProgress();
    }
  }

  private void reload(Call call) {
    if (call.isNested() || engine.loading().isOn()) {
      throw new CommandException("DEBUG LOADAOF cannot run in a transaction, or during a load");
    }
    try {
      loader.reload();
    } catch (IOException e) {
      throw SaveCommands.refusal(e);
    }
    call.reply().ok();
  }

  /// What one `WAITAOF` waits for.
  private final class Goal {
    private final long offset;
    private final boolean local;
    private final long replicas;

    Goal(long offset, boolean local, long replicas) {
      this.offset = offset;
      this.local = local;
      this.replicas = replicas;
    }

    boolean isSettled() {
      return isHopeless()
          || ((!local || holds.onDisk() >= offset)
              && holds.replicas().withOnDisk(offset) >= replicas);
    }

    void answer(RespWriter reply) {
      if (isHopeless()) {
        reply.error("ERR " + OFF);
      } else {
        reply.array(2);
        reply.integer(holds.onDisk() >= offset);
        reply.integer(holds.replicas().withOnDisk(offset));
      }
    }

    private boolean isHopeless() {
      return local && !log.isOn();
    }
  }
}
