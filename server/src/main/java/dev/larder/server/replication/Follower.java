package dev.larder.server.replication;

import dev.larder.engine.snapshot.Inventory;
import dev.larder.engine.snapshot.RdbLoader;
import dev.larder.resp.ProtocolException;
import dev.larder.server.config.FileErrors;
import dev.larder.server.settings.HostAndPort;
import dev.larder.server.snapshot.SnapshotLoads;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.NativeBuffer;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Keeps a destination in step with one primary, on a thread of its own, and dials again whenever
/// the link breaks. Its methods need the engine lock.
public final class Follower {
  private static final long FIRST_PAUSE_MILLIS = 20;
  private static final long LONGEST_PAUSE_MILLIS = 1000;
  private static final int HEARTBEAT_MILLIS = 1000;

  /// How soon progress is reported unasked.
  private static final int REPORT_MILLIS = 10;

  private static final long RETRY_NANOS = 1_000_000;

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

    /// A whole snapshot has arrived, and is loaded next.
    void makeWayForSnapshot();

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
  private volatile PrimaryLink link = new PrimaryLink();
  private volatile State state = State.CONNECT;
  private volatile @Nullable Thread thread;
  private volatile @Nullable Moment acknowledgedAt;
  private volatile boolean stopped;

  /// These belong to the thread.
  private long pauseMillis = FIRST_PAUSE_MILLIS;

  private String lastProblem = "";

  Follower(Context context, HostAndPort primary, Destination destination) {
    this.context = context;
    this.primary = primary;
    this.destination = destination;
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
    stopped = true;
    link.close();
    LockSupport.unpark(thread);
  }

  private void run() {
    thread = Thread.currentThread();
    try {
      while (!stopped) {
        attempt();
        if (!stopped) {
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
      var _ = wasUp && tryRun(() -> destination.linked(false));
      context.lock().run(replayer::closeSession);
      replayer.close();
    }
  }

  private void connect(Replayer replayer) throws IOException {
    PrimaryLink.Dial dial = ask(destination::dial);
    state = State.CONNECTING;
    link.open(dial, Math.clamp(context.settings().timeoutSeconds * 1000L, 1, Integer.MAX_VALUE));
    state = State.HANDSHAKE;
    link.introduce(dial);
    PrimaryLink.Offer offer = request(dial);
    if (!ask(() -> destination.accepts(offer))) {
      throw new IOException("its offer of stream " + offer.id() + " is not wanted");
    }
    if (offer.startsWithSnapshot()) {
      state = State.SYNC;
      takeSnapshot(offer, replayer);
    }
    step(
        () -> {
          replayer.open(destination.position().orElseThrow().database());
          state = State.CONNECTED;
          destination.linked(true);
        });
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

  private PrimaryLink.Offer request(PrimaryLink.Dial dial) throws IOException {
    try {
      return link.request(ask(destination::position), dial.failover());
    } catch (PrimaryLink.RefusedException e) {
      step(() -> destination.refused(FileErrors.reason(e)));
      throw e;
    }
  }

  private void takeSnapshot(PrimaryLink.Offer offer, Replayer replayer) throws IOException {
    Path spool = context.spools().create();
    try (Closeable _ = () -> Spools.delete(spool)) {
      try (OutputStream file = Files.newOutputStream(spool)) {
        link.receiveSnapshot(file);
      }
      step(destination::makeWayForSnapshot);
      Inventory inventory = load(spool, new Intake(replayer.input));
      step(
          () ->
              destination.loaded(
                  new Position(offer.id(), offer.offset(), Position.databaseOf(inventory))));
    }
  }

  private Inventory load(Path spool, Intake intake) throws IOException {
    try {
      return context
          .loads()
          .load(spool, RdbLoader.Mode.ALL_KEYS, intake)
          .orElseThrow(Follower::stoppedException)
          .inventory();
    } catch (IOException e) {
      pauseMillis = LONGEST_PAUSE_MILLIS;
      step(destination::loadFailed);
      throw e;
    }
  }

  private void stream(Replayer replayer) throws IOException {
    var reported = new Progress(-1, -1, false);
    Moment listeningSince = Moment.now();
    for (boolean received = true; ; ) {
      boolean flowing = replayer.replay(this::tryRun);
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
        LockSupport.parkNanos(RETRY_NANOS);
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
    ask(() -> context.holds().prepare(context.effects().offset())).run();
    return ask(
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
    if (!stopped && !problem.equals(lastProblem)) {
      context.log().log(
          Level.WARNING, "Cannot follow " + primary + ": " + problem + ". Trying again.");
    }
    lastProblem = problem;
  }

  private <T> T ask(Supplier<T> query) throws IOException {
    var answer = new ArrayList<T>(1);
    step(() -> answer.add(query.get()));
    return answer.getFirst();
  }

  private void step(Runnable step) throws IOException {
    if (!tryRun(step)) {
      throw stoppedException();
    }
  }

  /// Runs a step under the engine lock once no script is half way, unless it is stopped first.
  private boolean tryRun(Runnable step) {
    context.lock().giveWay();
    while (!context.lock().get(() -> runIfFree(step))) {
      if (stopped) {
        return false;
      }
      LockSupport.parkNanos(RETRY_NANOS);
    }
    return true;
  }

  private boolean runIfFree(Runnable step) {
    boolean free = !stopped && !context.engine().gates().isBusy();
    if (free) {
      step.run();
    }
    return free;
  }

  private static IOException stoppedException() {
    return new IOException("stopped");
  }

  /// Between the slices of a load it takes in the stream that follows, so that the primary need not
  /// keep that. A link that breaks meanwhile does not end the load.
  private final class Intake implements SnapshotLoads.Turns {
    private final NativeBuffer input;
    private @Nullable Moment greetedAt;

    Intake(NativeBuffer input) {
      this.input = input;
    }

    @Override
    public boolean tryRun(Runnable step) {
      try {
        if (greetedAt == null || greetedAt.millisAgo() >= HEARTBEAT_MILLIS) {
          greetedAt = Moment.now();
          // This starts the stream, and claims none of the data.
          link.acknowledge(-1, -1);
        }
        for (boolean more = true; more && hasRoom() && link.hasInput(); ) {
          more = link.receive(input, 1);
        }
      } catch (IOException e) {
        link.close();
      }
      return Follower.this.tryRun(step);
    }

    private boolean hasRoom() {
      long limit = context.settings().syncBufferBytes;
      long mostBytes = limit == 0 ? context.server().replicaOutputLimit.hardBytes() : limit;
      return mostBytes == 0 || input.size() < mostBytes;
    }
  }
}
