package dev.larder.server.net;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.client.Hold;
import dev.larder.engine.command.Batch;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandFlag;
import dev.larder.resp.ProtocolException;
import dev.larder.resp.Requests;
import dev.larder.store.MemoryRefusedException;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// A loop's work between two polls of its sockets: it parses the requests of every ready
/// connection, runs them in batches, and writes the replies.
///
/// A busy script [interrupts][#interrupt] its turn, and a [relief][#relief] serves the loop's other
/// connections until the script ends.
final class Turn implements AutoCloseable {
  /// Keeps a deep pipeline from starving the other connections.
  private static final int MOST_REQUESTS_PER_CONNECTION = 256;

  /// Background work gets a slice this often, so that it keeps pace with the work that causes it.
  private static final int REQUESTS_PER_UPKEEP = 512;

  /// Replies leave once this many requests have run, so that clients work while the turn goes on.
  private static final int REQUESTS_PER_WRITE = 128;

  /// With this much input, or this many ready connections, what came first would leave the
  /// processor's cache before the poll ends.
  private static final int BULK_BYTES = 64 << 10;

  private static final int CROWD_CONNECTIONS = 64;

  final Lingering lingering = new Lingering(System::nanoTime);

  private final Haste haste = new Haste(System::nanoTime);
  private final Shared shared;
  private final Wakeups wakeups;
  private final Batch batch;
  private final @Nullable Connection[] senders = new Connection[Requests.CAPACITY];
  private final long[] starts = new long[Requests.CAPACITY];
  private final Queue<Connection> ready;
  private final Queue<Connection> retrying;
  private final List<Connection> served = new ArrayList<>();
  private final List<Connection> held = new ArrayList<>();
  private int requestsSinceUpkeep;
  private int requestsSinceWrite;

  private boolean inProgress;
  private boolean hurrying;
  private boolean hasServed;

  /// The connection whose script has interrupted this turn.
  private @Nullable Connection busy;

  Turn(Shared shared, Wakeups wakeups) {
    this(shared, wakeups, new ArrayDeque<>(), new ArrayDeque<>());
  }

  private Turn(
      Shared shared, Wakeups wakeups, Queue<Connection> ready, Queue<Connection> retrying) {
    this.ready = ready;
    this.retrying = retrying;
    this.wakeups = wakeups;
    this.shared = shared;
    batch = shared.engine().newBatch();
  }

  /// Another turn on the same connections, with a batch of its own.
  Turn relief() {
    return new Turn(shared, wakeups, ready, retrying);
  }

  /// Called from inside the running request: ends the turn for every connection but that request's,
  /// which is frozen until the request ends. A second call does nothing.
  void interrupt() {
    if (busy != null) {
      return;
    }
    busy = requireNonNull(senders[batch.running()]);
    busy.freeze();
    for (int request = batch.running() + 1; request < batch.size(); request++) {
      batch.defer(request);
    }
    rewindDeferred();
    batch.cutShort();
    served.remove(busy);
    served.forEach(this::include);
    endTurns(false);
    served.add(busy);
  }

  void include(Connection connection) {
    enqueue(ready, connection);
  }

  /// Whether a connection has more to run at once.
  boolean isDue() {
    return !ready.isEmpty() || wakeups.isPending();
  }

  /// Whether a connection waits for the engine, and should be tried again shortly.
  boolean isRetrying() {
    return !retrying.isEmpty();
  }

  /// Takes the turn, and tells whether any connection has had a part since the last.
  boolean take() {
    if (wakeups.isPending()) {
      shared.lock().run(() -> wakeups.drain(this::include));
    }
    while (!retrying.isEmpty()) {
      ready.add(retrying.remove());
    }
    inProgress = true;
    serveReady();
    writeReplies(ready.isEmpty());
    if (busy != null) {
      busy.thaw();
      include(busy);
      busy = null;
    }
    inProgress = false;
    haste.beginPoll();
    boolean servedAny = hasServed;
    hasServed = false;
    return servedAny;
  }

  /// Whether to [#hurry], now that `reader` has received bytes.
  boolean isPressing(Connection reader) {
    return (reader.input.size() >= BULK_BYTES || ready.size() >= CROWD_CONNECTIONS)
        && haste.allows(reader.servedInPoll);
  }

  /// Serves the ready connections from inside a poll, which goes on for as long as any socket has
  /// bytes. Input then neither piles up nor leaves the processor's cache. A request that might
  /// [#interrupt] is left for [#take], since a poll cannot be nested in another.
  void hurry() {
    if (inProgress) {
      return;
    }
    inProgress = true;
    hurrying = true;
    serveReady();
    writeReplies(false);
    hurrying = false;
    inProgress = false;
  }

  @Override
  public void close() {
    batch.close();
  }

  private void serveReady() {
    for (int left = ready.size(); left > 0 && busy == null; left--) {
      Connection connection = ready.remove();
      connection.queued = false;
      hasServed = true;
      if (connection.isFrozen()) {
        continue;
      }
      served.add(connection);
      lingering.noteTurnOf(connection);
      feed(connection);
      if (requestsSinceWrite + batch.size() >= REQUESTS_PER_WRITE
          || connection.output.size() >= Connection.BACKED_UP_BYTES / 4) {
        writeReplies(false);
      }
    }
  }

  private void feed(Connection connection) {
    connection.beginTurn();
    try {
      for (int i = 0;
          i < MOST_REQUESTS_PER_CONNECTION && busy == null && parseNext(connection);
          i++) {
        // Authenticating lifts the parser's limits, so it must run before the next request is read.
        if (batch.isFull() || connection.session.needsAuthentication()) {
          runBatch();
        }
      }
      // A request that was left for later takes a place too.
      if (batch.isFull() && busy == null) {
        runBatch();
      }
    } catch (ProtocolException e) {
      batch.requests().dropUnfinished();
      runBatch();
      // After an interruption, another turn reads the same bytes.
      if (busy == null) {
        shared.lock().run(() -> connection.reject(e));
      }
    } catch (MemoryRefusedException | OutOfMemoryError e) {
      batch.requests().dropUnfinished();
      drop(connection, e);
    }
  }

  private boolean parseNext(Connection connection) {
    long start = connection.input.position();
    if (!connection.parseNext(batch)) {
      return false;
    }
    if (batch.requests().size() > batch.size()) {
      int request = batch.size();
      senders[request] = connection;
      starts[request] = start;
      connection.servedInPoll = haste.poll();
      batch.accept(connection.session);
      if (hurrying && mightInterrupt(batch.command(request))) {
        batch.defer(request);
        return false;
      }
    }
    return true;
  }

  /// Besides scripts themselves, only commands without keys, such as `EXEC`, run any.
  private static boolean mightInterrupt(@Nullable Command command) {
    return command == null || command.keySpecs().isEmpty() || command.is(CommandFlag.RUNS_SCRIPT);
  }

  private void runBatch() {
    if (batch.size() == 0) {
      return;
    }
    requestsSinceWrite += batch.size();
    requestsSinceUpkeep += batch.size();
    shared.lock().lock();
    try {
      shared.engine().execute(batch);
      if (requestsSinceUpkeep >= REQUESTS_PER_UPKEEP) {
        requestsSinceUpkeep = 0;
        shared.engine().upkeep();
      }
    } finally {
      shared.lock().unlock();
    }
    if (busy == null) {
      rewindDeferred();
    }
    batch.clear();
  }

  private void rewindDeferred() {
    for (int request = 0; request < batch.size(); request++) {
      if (batch.isDeferred(request)) {
        requireNonNull(senders[request]).deferFrom(starts[request]);
      }
    }
  }

  private void writeReplies(boolean idle) {
    if (served.isEmpty()) {
      return;
    }
    runBatch();
    endTurns(idle);
  }

  private void endTurns(boolean idle) {
    long offset;
    List<Hold> holds;
    shared.lock().lock();
    try {
      offset = shared.engine().keyspace().effects().offset();
      holds = shared.engine().sessions().holds().inForce();
      for (int i = 0; i < holds.size(); i++) {
        holds.get(i).prepare();
      }
      for (int i = 0; i < served.size(); i++) {
        served.get(i).collectReplies();
      }
    } finally {
      shared.lock().unlock();
    }

    for (int i = 0; i < holds.size(); i++) {
      holds.get(i).deliver(offset, idle);
    }
    for (int i = 0; i < served.size(); i++) {
      endTurn(served.get(i));
    }
    if (!held.isEmpty()) {
      shared.lock().run(() -> held.forEach(Connection::awaitRelease));
      held.clear();
    }
    served.clear();
    requestsSinceWrite = 0;
  }

  private void endTurn(Connection connection) {
    try {
      Connection.Next next = connection.endTurn();
      if (next == Connection.Next.RELEASE) {
        held.add(connection);
      } else if (next != Connection.Next.EVENT) {
        enqueue(next == Connection.Next.TURN ? ready : retrying, connection);
      }
    } catch (MemoryRefusedException e) {
      drop(connection, e);
    }
  }

  private void drop(Connection connection, Throwable cause) {
    shared.log().log(
        Level.WARNING,
        "No memory for the request from " + connection.remoteAddress() + ": " + cause.getMessage());
    shared.lock().run(connection.session::kill);
  }

  private static void enqueue(Queue<Connection> queue, Connection connection) {
    if (!connection.queued) {
      connection.queued = true;
      queue.add(connection);
    }
  }
}
