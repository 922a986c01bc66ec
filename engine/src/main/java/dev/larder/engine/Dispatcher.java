package dev.larder.engine;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.client.Session;
import dev.larder.engine.client.Session.ReplyMode;
import dev.larder.engine.command.Batch;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.eviction.Evictor;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.WrongTypeException;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.slowlog.SlowLog;
import dev.larder.resp.RespWriter;
import dev.larder.store.MemoryRefusedException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Takes each request of a batch through its checks and its handler, and sees that it gets one
/// reply.
final class Dispatcher {
  /// Reading the timer costs a tenth of a `GET`. So a constant-time command that moves fewer bytes
  /// than this is not timed, unless the slow log's threshold is so low that it might reach it.
  private static final int LEAST_TIMED_BYTES = 16 << 10;

  private static final int UNTIMED_MICROS = 1000;
  private static final int MOST_QUOTED_BYTES = 128;

  private final Keyspace keyspace;
  private final EngineSettings settings;
  private final Environment environment;
  private final Evictor evictor;
  private final SlowLog slowLog;
  private final CommandStats stats;

  /// The timer's last reading. At most a batch of brief commands have run since.
  private long timerNanos;

  Dispatcher(
      Keyspace keyspace,
      EngineSettings settings,
      Environment environment,
      Evictor evictor,
      SlowLog slowLog,
      CommandStats stats) {
    this.keyspace = keyspace;
    this.settings = settings;
    this.environment = environment;
    this.evictor = evictor;
    this.slowLog = slowLog;
    this.stats = stats;
  }

  /// Runs a batch, and returns the bytes in its requests.
  long run(Batch batch) {
    timerNanos = environment.nanoTime().getAsLong();
    long totalBytes = 0;
    for (int request = 0; request < batch.size(); request++) {
      if (mustWait(batch, request)) {
        batch.defer(request);
      } else {
        long bytes = batch.bytes(request);
        answer(batch.call(request), batch.command(request), bytes);
        totalBytes += bytes;
      }
    }
    return totalBytes;
  }

  private boolean mustWait(Batch batch, int request) {
    Session session = batch.session(request);
    Command command = batch.command(request);
    return (request > 0
            && batch.isDeferred(request - 1)
            && batch.session(request - 1).id == session.id)
        || session.isClosing()
        || session.link.isBackedUp()
        || (keyspace.snapshots().isBackedUp() && command != null && command.is(CommandFlag.WRITE));
  }

  private void answer(Call call, @Nullable Command command, long requestBytes) {
    Session session = call.session();
    long mark = session.replies.written();
    session.lastCommandAtMillis = keyspace.now();
    try {
      admit(call, command);
      execute(call, requestBytes, mark);
    } catch (CommandException e) {
      fail(session, mark, e.reply());
    } catch (WrongTypeException e) {
      fail(session, mark, requireNonNull(e.getMessage()));
    } catch (MemoryRefusedException | OutOfMemoryError e) {
      fail(session, mark, "OOM " + e.getMessage());
    } catch (RuntimeException | StackOverflowError | AssertionError e) {
      environment.faults().accept(e);
      fail(session, mark, "ERR internal error; the server's log has the details");
    }
    if (session.replyMode != ReplyMode.ON) {
      silence(session, mark);
    }
  }

  private void admit(Call call, @Nullable Command command) {
    Session session = call.session();
    if (command == null) {
      throw unknownCommand(call);
    }
    if (!command.subcommands().isEmpty() && call.wordCount() > 1) {
      throw unknownSubcommand(call);
    }
    session.lastCommand = command.name();
    if (!command.accepts(call.wordCount())) {
      throw CommandException.wrongArity(command);
    }
    if (session.needsAuthentication() && !command.is(CommandFlag.NO_AUTH)) {
      throw new CommandException("NOAUTH", "Authentication required.");
    }
    if (!session.replaying && !evictor.admit(command.is(CommandFlag.DENY_OOM))) {
      throw new CommandException("OOM", "command not allowed when used memory > 'maxmemory'.");
    }
  }

  private void execute(Call call, long requestBytes, long replyMark) {
    Command command = call.command();
    Session session = call.session();
    boolean timed =
        !command.isConstantTime()
            || (settings.slowLogMicros >= 0 && settings.slowLogMicros < UNTIMED_MICROS);
    if (timed) {
      timerNanos = environment.nanoTime().getAsLong();
    }
    int database = session.database;
    long changes = keyspace.changeCount();
    keyspace.beginCommand(session.replaying, !session.noTouch, command.isReplayedAsChanges());
    try {
      command.handle(call);
      call.markApplied(call.wordCount());
    } finally {
      if (keyspace.effects().isWanted()
          && keyspace.changeCount() != changes
          && !command.isReplayedAsChanges()
          && call.appliedWords() > 0) {
        addRequestAsEffect(call, database);
      }
      keyspace.endCommand();
      stats.commands++;
      if (timed || requestBytes + session.replies.written() - replyMark >= LEAST_TIMED_BYTES) {
        long started = timerNanos;
        timerNanos = environment.nanoTime().getAsLong();
        slowLog.offer(call, (timerNanos - started) / 1000);
      }
    }
  }

  private void addRequestAsEffect(Call call, int database) {
    RespWriter effect = keyspace.effects().add(database, call.appliedWords());
    for (int i = 0; i < call.appliedWords(); i++) {
      effect.bulk(call.word(i));
    }
  }

  private void fail(Session session, long mark, String error) {
    session.replies.rollBack(mark);
    session.replies.error(error);
    stats.errors++;
  }

  private static void silence(Session session, long mark) {
    session.replies.rollBack(mark);
    session.replyMode =
        switch (session.replyMode) {
          case SKIP_NEXT -> ReplyMode.SKIP;
          case SKIP, ON -> ReplyMode.ON;
          case OFF -> ReplyMode.OFF;
        };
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
