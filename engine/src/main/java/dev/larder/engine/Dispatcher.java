package dev.larder.engine;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.blocking.Waiters;
import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.command.Batch;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.CommandTable;
import dev.larder.engine.command.Runner;
import dev.larder.engine.command.Wait;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.WrongTypeException;
import dev.larder.engine.monitor.Monitors;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.stats.CommandStats;
import dev.larder.engine.stats.Tally;
import dev.larder.engine.tracking.Tracking;
import dev.larder.engine.transaction.Transactions;
import dev.larder.resp.RespWriter;
import dev.larder.store.MemoryRefusedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Takes each request of a batch through its checks and its handler, and sees that it gets one
/// reply.
final class Dispatcher implements Runner, AutoCloseable {
  private final CommandTable commands;
  private final Keyspace keyspace;
  private final Sessions sessions;
  private final EngineSettings settings;
  private final Environment environment;
  private final Admission admission;
  private final Transactions transactions;
  private final Waiters waiters;
  private final Stopwatch stopwatch;
  private final Monitors monitors;
  private final Tracking tracking;
  private final CommandStats stats;
  private final Batch retried;

  private long requestNumber;

  Dispatcher(
      CommandTable commands,
      Keyspace keyspace,
      EngineSettings settings,
      Sessions sessions,
      Environment environment,
      Admission admission,
      Transactions transactions,
      Waiters waiters,
      Stopwatch stopwatch,
      Monitors monitors,
      Tracking tracking,
      CommandStats stats) {
    this.commands = commands;
    this.keyspace = keyspace;
    this.sessions = sessions;
    this.settings = settings;
    this.environment = environment;
    this.admission = admission;
    this.transactions = transactions;
    this.waiters = waiters;
    this.stopwatch = stopwatch;
    this.monitors = monitors;
    this.tracking = tracking;
    this.stats = stats;
    retried = newBatch(false);
  }

  Batch newBatch(boolean nested) {
    return new Batch(commands, keyspace, settings, environment.random(), nested);
  }

  /// Runs a batch, and returns the bytes in its requests.
  long run(Batch batch) {
    stopwatch.startBatch();
    long totalBytes = 0;
    for (int request = 0; request < batch.size(); request++) {
      if (batch.hasToWait(request) || admission.holdsBack(batch, request)) {
        batch.defer(request);
      } else {
        requestNumber++;
        totalBytes += answerOutermost(batch, request);
        if (stopwatch.hasMillisecondPassed()) {
          keyspace.setTime(environment.clock().millis());
        }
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
    if (waiters.hasReadyKeys() && !admission.isBusy()) {
      waiters.serve(this::retry);
    }
  }

  @Override
  public Batch newNestedBatch() {
    return newBatch(true);
  }

  @Override
  public boolean isOutOfMemory() {
    return admission.isOutOfMemory();
  }

  @Override
  public void runNested(Batch batch) {
    if (batch.size() > 1) {
      batch.prefetch();
    }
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
    answerOutermost(retried, 0);
  }

  private long answerOutermost(Batch batch, int request) {
    Session session = batch.session(request);
    Session interrupted = sessions.beginRequest(session);
    try {
      return answer(batch, request);
    } finally {
      if (tracking.isInUse()) {
        tracking.endRequest(session, batch.command(request));
      }
      sessions.endRequest(session, interrupted);
    }
  }

  /// Returns the bytes in the request.
  private long answer(Batch batch, int request) {
    Call call = batch.call(request);
    Session session = call.session();
    long requestBytes = batch.bytes(request);
    long mark = session.replies.written();
    boolean retrying = session.isSuspended();
    session.lastCommandAtMillis = keyspace.now();
    boolean ran = false;
    long changes = keyspace.changeCount();
    try {
      admission.admit(call, batch.command(request));
      if (!call.isNested()) {
        // News of the keys that were evicted to make room goes ahead of the reply.
        session.sendHeldPushes();
        mark = session.replies.written();
      }
      if (session.queueing && !call.command().isUnqueued()) {
        transactions.queue(call);
      } else {
        ran = true;
        if (monitors.isWatched() && call.command().is(CommandFlag.RUNS_SCRIPT)) {
          monitors.show(call);
        }
        if (keyspace.snapshots().isSlicing()) {
          batch.saveMembersFirst(request);
        }
        execute(call, requestBytes, mark);
      }
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError | AssertionError e) {
      fail(session, mark, errorReply(e));
      countFailure(batch.command(request), ran);
    }
    Wait wait = call.awaited();
    if (wait != null) {
      waiters.add(session, wait);
    } else if (session.replyMode != Session.ReplyMode.ON
        && !call.isNested()
        && session.isSuspended() == retrying) {
      session.endReply(mark);
    }
    if (ran && (keyspace.effects().isWanted() || sessions.holds().any())) {
      noteIfWrite(call, mark, changes);
    }
    if (monitors.isWatched() && ran && !retrying && !call.command().is(CommandFlag.RUNS_SCRIPT)) {
      monitors.show(call);
    }
    return requestBytes;
  }

  private void execute(Call call, long requestBytes, long replyMark) {
    Command command = call.command();
    Session session = call.session();
    Tally tally = stats.of(command);
    long started = stopwatch.start(command, tally);
    int database = session.database;
    long changes = keyspace.changeCount();
    // A suspended session's request was counted when it first ran.
    boolean counted = !session.isSuspended();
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
      if (tracking.isInUse()) {
        tracking.noteReads(call);
      }
      keyspace.endCommand();
      if (counted) {
        tally.countCall();
      }
      long replyBytes = session.replies.written() - replyMark;
      stopwatch.stop(call, tally, started, requestBytes + replyBytes + call.otherBytes());
    }
  }

  /// A write that changed nothing counts too, since it found its work done by one that may be
  /// unsafe.
  private void noteIfWrite(Call call, long replyMark, long changesBefore) {
    if (call.isNested()
        || (keyspace.changeCount() == changesBefore && !call.command().is(CommandFlag.WRITE))) {
      return;
    }
    Session session = call.session();
    session.writeOffset = keyspace.effects().offset();
    if (sessions.holds().any() && session.replies.written() > replyMark) {
      session.link.noteWrite(replyMark, session.replies.written(), session.writeOffset);
    }
  }

  private void addRequestAsEffect(Call call, int database) {
    RespWriter effect = keyspace.effects().add(database, call.appliedWords());
    if (commands.isRenamed(call.command())) {
      effect.bulk(call.command().name().split("\\|", 2)[0]);
    } else {
      effect.bulk(call.word(0));
    }
    for (int i = 1; i < call.appliedWords(); i++) {
      effect.bulk(call.word(i));
    }
  }

  private void fail(Session session, long mark, String error) {
    session.replies.rollBack(mark);
    session.replies.error(error);
    stats.countError(error);
  }

  private String errorReply(Throwable cause) {
    return switch (cause) {
      case CommandException e -> e.reply();
      case WrongTypeException e -> requireNonNull(e.getMessage());
      case MemoryRefusedException _, OutOfMemoryError _ -> "OOM " + cause.getMessage();
      default -> {
        environment.faults().accept(cause);
        yield "ERR internal error; the server's log has the details";
      }
    };
  }

  private void countFailure(@Nullable Command command, boolean ran) {
    if (command != null && ran) {
      stats.of(command).countFailure();
    } else if (command != null) {
      stats.of(command).countRejection();
    }
  }
}
