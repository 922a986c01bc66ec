package dev.larder.engine;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.blocking.Waiters;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.Batch;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandTable;
import dev.larder.engine.command.Runner;
import dev.larder.engine.command.Wait;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.WrongTypeException;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.slowlog.SlowLog;
import dev.larder.engine.transaction.Transactions;
import dev.larder.resp.RespWriter;
import dev.larder.store.MemoryRefusedException;
import java.util.List;

/// Takes each request of a batch through its checks and its handler, and sees that it gets one
/// reply.
final class Dispatcher implements Runner, AutoCloseable {
  /// Reading the timer costs a tenth of a `GET`. So a constant-time command that moves fewer bytes
  /// than this is not timed, unless the slow log's threshold is so low that it might reach it.
  private static final int LEAST_TIMED_BYTES = 16 << 10;

  private static final int UNTIMED_MICROS = 1000;

  private final CommandTable commands;
  private final Keyspace keyspace;
  private final EngineSettings settings;
  private final Environment environment;
  private final Admission admission;
  private final Transactions transactions;
  private final Waiters waiters;
  private final SlowLog slowLog;
  private final CommandStats stats;
  private final Batch retried;

  /// The timer's last reading. At most a batch of brief commands have run since.
  private long timerNanos;

  private long requestNumber;

  Dispatcher(
      CommandTable commands,
      Keyspace keyspace,
      EngineSettings settings,
      Environment environment,
      Admission admission,
      Transactions transactions,
      Waiters waiters,
      SlowLog slowLog,
      CommandStats stats) {
    this.commands = commands;
    this.keyspace = keyspace;
    this.settings = settings;
    this.environment = environment;
    this.admission = admission;
    this.transactions = transactions;
    this.waiters = waiters;
    this.slowLog = slowLog;
    this.stats = stats;
    retried = newBatch(false);
  }

  Batch newBatch(boolean nested) {
    return new Batch(commands, keyspace, settings, environment.random(), nested);
  }

  /// Runs a batch, and returns the bytes in its requests.
  long run(Batch batch) {
    timerNanos = environment.nanoTime().getAsLong();
    long totalBytes = 0;
    for (int request = 0; request < batch.size(); request++) {
      if (batch.followsDeferred(request)
          || admission.holdsBack(batch.session(request), batch.command(request))) {
        batch.defer(request);
      } else {
        requestNumber++;
        totalBytes += answer(batch, request);
        serveWaiters();
      }
    }
    return totalBytes;
  }

  /// Counts requests, without those that are nested in another.
  long requestNumber() {
    return requestNumber;
  }

  void serveWaiters() {
    if (waiters.hasReadyKeys()) {
      waiters.serve(this::retry);
    }
  }

  @Override
  public Batch newNestedBatch() {
    return newBatch(true);
  }

  @Override
  public void runNested(Batch batch) {
    batch.prefetch();
    for (int request = 0; request < batch.size(); request++) {
      answer(batch, request);
    }
  }

  @Override
  public void close() {
    retried.close();
  }

  private void retry(Session session, List<String> request) {
    retried.clear();
    retried.requests().add(request);
    retried.accept(session);
    answer(retried, 0);
  }

  /// Returns the bytes in the request.
  private long answer(Batch batch, int request) {
    Call call = batch.call(request);
    Session session = call.session();
    long requestBytes = batch.bytes(request);
    long mark = session.replies.written();
    boolean retrying = session.isSuspended();
    session.lastCommandAtMillis = keyspace.now();
    try {
      admission.admit(call, batch.command(request));
      if (session.queueing && !call.command().isUnqueued()) {
        transactions.queue(call);
      } else {
        execute(call, requestBytes, mark);
      }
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
    Wait wait = call.awaited();
    if (wait != null) {
      waiters.add(session, wait);
    } else if (session.replyMode != Session.ReplyMode.ON
        && !call.isNested()
        && session.isSuspended() == retrying) {
      session.endReply(mark);
    }
    return requestBytes;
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
    long startedNanos = timerNanos;
    int database = session.database;
    long changes = keyspace.changeCount();
    // A suspended session's request was counted when it first ran.
    int counted = session.isSuspended() ? 0 : 1;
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
      stats.commands += counted;
      if (timed || requestBytes + session.replies.written() - replyMark >= LEAST_TIMED_BYTES) {
        timerNanos = environment.nanoTime().getAsLong();
        slowLog.offer(call, (timerNanos - startedNanos) / 1000);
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
}
