package dev.larder.sentinel.front;

import static dev.larder.engine.command.CommandFlag.ADMIN;
import static dev.larder.engine.command.CommandFlag.LOADING;
import static dev.larder.engine.command.CommandFlag.STALE;

import dev.larder.engine.Engine;
import dev.larder.engine.client.Session;
import dev.larder.engine.client.Suspensions;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.BytesArg;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandBuilder;
import dev.larder.engine.command.CommandException;
import dev.larder.resp.RespWriter;
import dev.larder.sentinel.file.Monitor;
import dev.larder.sentinel.file.SentinelFile;
import dev.larder.sentinel.raft.Group;
import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.watch.ShardWatch;
import dev.larder.sentinel.watch.Watch;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/// What the handlers share.
///
/// @param background runs a job that may wait
/// @param underLock runs a step once the [Watch] has seen the latest ledger
public record Desk(
    Engine engine,
    Watch watch,
    Group group,
    SentinelFile file,
    Address self,
    LongSupplier clock,
    Executor background,
    Executor underLock) {
  static final BytesArg NAME = Arg.string("master-name");

  /// A change that the group has to agree on.
  interface Job {
    void run() throws IOException;
  }

  static CommandBuilder subcommand(String word, String summary) {
    return Command.named("SENTINEL " + word)
        .flags(ADMIN, LOADING, STALE)
        .since("2.8.4")
        .complexity("O(servers)")
        .summary(summary);
  }

  static CommandException noSuchShard() {
    return new CommandException("No such master with that name");
  }

  Descriptions describe() {
    return new Descriptions(watch.council(), clock.getAsLong());
  }

  /// The shard that a request names.
  ShardWatch shard(Call call) {
    String name = call.get(NAME).text();
    return watch
        .find(name)
        .orElseThrow(
            () ->
                awaited(name).isPresent()
                    ? new CommandException(
                        "LOADING", "This sentinel is waiting for a majority of its group")
                    : noSuchShard());
  }

  /// A shard of the file that is not yet in the ledger.
  Optional<Monitor> awaited(String name) {
    return file.monitor(name)
        .filter(_ -> watch.council().consensus().ledger().find(name).isEmpty());
  }

  /// Has the client wait for a job, and then sends `reply`, or why the job failed.
  void await(Call call, Job job, Consumer<RespWriter> reply) {
    Session session = call.session();
    Suspensions suspensions = engine.sessions().suspensions();
    var wait = new Waiting();
    suspensions.suspend(session, Suspensions.NEVER, wait);
    background.execute(
        () -> {
          Consumer<RespWriter> outcome = outcome(job, reply);
          underLock.execute(
              () -> {
                if (!wait.isOver) {
                  suspensions.answer(session, outcome);
                }
              });
        });
  }

  private static Consumer<RespWriter> outcome(Job job, Consumer<RespWriter> reply) {
    try {
      job.run();
      return reply;
    } catch (IOException | RuntimeException e) {
      CommandException error =
          e instanceof CommandException own
              ? own
              : new CommandException(String.valueOf(e.getMessage()));
      return writer -> writer.error(error.reply());
    }
  }

  private static final class Waiting implements Suspensions.Cause {
    boolean isOver;

    @Override
    public void timeOut(RespWriter reply) {
      reply.error("ERR The change may or may not be made");
    }

    @Override
    public void end() {
      isOver = true;
    }
  }
}
