package dev.larder.server.replication;

import dev.larder.resp.ProtocolException;
import dev.larder.server.config.FileErrors;
import dev.larder.server.settings.HostAndPort;
import dev.larder.store.MemoryRefusedException;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Keeps a destination in step with one primary, on a thread of its own, and dials again whenever
/// the link breaks. Its methods need the engine lock.
public final class Follower {
  private static final long FIRST_PAUSE_MILLIS = 20;
  private static final long LONGEST_PAUSE_MILLIS = 1000;
  static final int HEARTBEAT_MILLIS = 1000;

  /// How soon progress is reported unasked.
  private static final int REPORT_MILLIS = 10;

  /// As `ROLE` names them.
  enum State {
    CONNECT,
    CONNECTING,
    HANDSHAKE,
    SYNC,
    CONNECTED
  }

  /// How far a destination has come, and how much of that is on its disk, or else -1.
  ///
  /// @param settled whether that will stay so until more of the stream comes
  public record Progress(long offset, long diskOffset, boolean settled) {}

  /// Where a stream goes. It is called under the engine lock, never while a script is half way, and
  /// no more once the follower is stopped.
  public interface Destination {
    PrimaryLink.Dial dial();

    /// Where its data stands in a stream, if it does.
    Optional<Position> position();

    /// Tells whether it takes what the primary offers.
    boolean accepts(PrimaryLink.Offer offer);

    /// The primary has answered the request for its stream with an error.
    void refused(String reason);

    /// Tells whether it has nothing to lose, and so takes a snapshot that is still on its way.
    boolean beginLoadIfEmpty();

    /// All of a snapshot is here. It is loaded next, unless that has begun.
    void snapshotArrived();

    void loadFailed();

    void loaded(Position position);

    void linked(boolean up);

    /// These bytes of the stream have taken effect, and leave a database selected.
    void applied(long address, long bytes, int database);

    /// One of the stream's commands has answered with an error.
    void failed(String error);

    Progress progress();
  }

  private final Context context;
  private final HostAndPort primary;
  private final Destination destination;
  private final Steps steps;
  private volatile PrimaryLink link = new PrimaryLink();
  private volatile State state = State.CONNECT;
  private volatile @Nullable Thread thread;
  private volatile @Nullable Moment acknowledgedAt;

  /// These belong to the thread.
  private long pauseMillis = FIRST_PAUSE_MILLIS;

  private String lastProblem = "";

  Follower(Context context, HostAndPort primary, Destination destination) {
    this.context = context;
    this.primary = primary;
    this.destination = destination;
    steps = new Steps(context);
    context.threads().execute(this::run);
  }

  State state() {
    return state;
  }

  PrimaryLink link() {
    return link;
  }

  Optional<Moment> acknowledgedAt() {
    return Optional.ofNullable(acknowledgedAt);
  }

  /// Does not wait for the thread, which changes and acknowledges nothing more.
  void stop() {
    steps.stop();
    link.close();
    LockSupport.unpark(thread);
  }

  private void run() {
    thread = Thread.currentThread();
    try {
      while (!steps.areStopped()) {
        attempt();
        if (!steps.areStopped()) {
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pauseMillis));
        }
        pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
      }
    } catch (RuntimeException | Error e) {
      context.onFailure().accept(e);
    }
  }

  private void attempt() {
    link = new PrimaryLink();
    var replayer = new Replayer(context.engine(), link, destination);
    try {
      connect(replayer);
      stream(replayer);
    } catch (IOException e) {
      report(FileErrors.reason(e));
    } catch (ProtocolException | MemoryRefusedException e) {
      report(String.valueOf(e.getMessage()));
    } finally {
      link.close();
      boolean wasUp = state == State.CONNECTED;
      state = State.CONNECT;
      var _ = wasUp && steps.tryRun(() -> destination.linked(false));
      context.lock().run(replayer::closeSession);
      replayer.close();
    }
  }

  private void connect(Replayer replayer) throws IOException {
    PrimaryLink.Dial dial = steps.ask(destination::dial);
    state = State.CONNECTING;
    link.open(dial, Math.clamp(context.settings().timeoutSeconds * 1000L, 1, Integer.MAX_VALUE));
    state = State.HANDSHAKE;
    link.introduce(dial);
    PrimaryLink.Offer offer = request(dial);
    if (!steps.ask(() -> destination.accepts(offer))) {
      throw new IOException(
          "its data, of stream "
              + offer.id()
              + ", is not what the sentinels last named. If this server has none now, send it"
              + " SUPERVISE RELEASE");
    }
    if (offer.startsWithSnapshot()) {
      state = State.SYNC;
      takeSnapshot(offer, replayer);
    }
    if (!steps.ask(() -> beginStream(replayer))) {
      throw new IOException("this server's data changed during the handshake");
    }
    pauseMillis = FIRST_PAUSE_MILLIS;
    lastProblem = "";
    context.log().log(
        Level.INFO,
        "Following "
            + primary
            + " from offset "
            + offer.offset()
            + (offer.startsWithSnapshot() ? ", after a full sync" : ""));
  }

  private boolean beginStream(Replayer replayer) {
    Optional<Position> position = destination.position();
    if (position.isPresent()) {
      replayer.open(position.get().database());
      state = State.CONNECTED;
      destination.linked(true);
    }
    return position.isPresent();
  }

  private PrimaryLink.Offer request(PrimaryLink.Dial dial) throws IOException {
    try {
      return link.request(steps.ask(destination::position), dial.failover());
    } catch (PrimaryLink.RefusedException e) {
      steps.run(() -> destination.refused(FileErrors.reason(e)));
      throw e;
    }
  }

  private void takeSnapshot(PrimaryLink.Offer offer, Replayer replayer) throws IOException {
    Path spool = context.spools().create();
    try (Closeable _ = () -> Spools.delete(spool);
        OutputStream file = Files.newOutputStream(spool)) {
      var download =
          new Download(context, steps, destination, link, link.awaitSnapshot(file), replayer.input);
      int database = Position.databaseOf(download.load(spool));
      steps.run(() -> destination.loaded(new Position(offer.id(), offer.offset(), database)));
    }
  }

  private void stream(Replayer replayer) throws IOException {
    var reported = new Progress(-1, -1, false);
    Moment listeningSince = Moment.now();
    for (boolean received = true; ; ) {
      boolean flowing = replayer.replay(steps);
      Progress progress = endTurn();
      long quietMillis = acknowledgedAt().map(Moment::millisAgo).orElse(Long.MAX_VALUE);
      boolean news = !progress.equals(reported);
      if (replayer.wasQuestioned()
          || quietMillis >= HEARTBEAT_MILLIS
          || (news && (!received || quietMillis >= REPORT_MILLIS))) {
        acknowledge(progress.offset, progress.diskOffset);
        reported = progress;
        quietMillis = 0;
      }
      if (flowing) {
        boolean resting = progress.settled && progress.equals(reported);
        received =
            link.receive(
                replayer.input, resting ? (int) (HEARTBEAT_MILLIS - quietMillis) : REPORT_MILLIS);
      } else if (link.isClosed()) {
        throw new IOException("the link was closed here");
      } else {
        LockSupport.parkNanos(Steps.RETRY_NANOS);
        listeningSince = Moment.now();
      }
      if (!received
          && Math.min(link.heardAt().secondsAgo(), listeningSince.secondsAgo())
              > context.settings().timeoutSeconds) {
        throw new IOException("it has been silent for longer than repl-timeout");
      }
    }
  }

  /// Does what an event loop does between running requests and answering them.
  private Progress endTurn() throws IOException {
    steps.ask(() -> context.holds().prepare(context.effects().offset())).run();
    return steps.ask(
        () -> {
          context.engine().upkeep();
          return destination.progress();
        });
  }

  private void acknowledge(long offset, long diskOffset) throws IOException {
    acknowledgedAt = Moment.now();
    link.acknowledge(offset, diskOffset);
  }

  private void report(String problem) {
    if (!steps.areStopped() && !problem.equals(lastProblem)) {
      context.log().log(
          Level.WARNING, "Cannot follow " + primary + ": " + problem + ". Trying again.");
    }
    lastProblem = problem;
  }
}
