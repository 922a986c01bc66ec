package dev.larder.server.replication;

import dev.larder.engine.Engine;
import dev.larder.engine.snapshot.Inventory;
import dev.larder.lua.Interpreter;
import dev.larder.server.config.Configuration;
import dev.larder.server.config.FileErrors;
import dev.larder.server.net.EngineLock;
import dev.larder.server.security.Tls;
import dev.larder.server.settings.HostAndPort;
import dev.larder.server.settings.ReplicationSettings;
import dev.larder.server.settings.ServerSettings;
import dev.larder.server.settings.Settings;
import dev.larder.server.snapshot.SnapshotLoads;
import dev.larder.server.snapshot.SnapshotPlace;
import dev.larder.server.snapshot.SnapshotWriters;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/// A server's role, as a primary or as a replica. Its methods need the engine lock, except where
/// they say otherwise.
public final class Replication implements AutoCloseable {
  private static final long POLL_NANOS = 1_000_000;

  /// The parts of the server that replication builds on.
  ///
  /// @param onFailure hears of a fault that the server cannot go on from
  public record Parts(
      Engine engine,
      EngineLock lock,
      Settings settings,
      SnapshotPlace place,
      SnapshotWriters writers,
      SnapshotLoads loads,
      Tls tls,
      System.Logger log,
      Consumer<Throwable> onFailure) {}

  private final Context context;
  private final ReplicationSettings settings;
  private final Downstream downstream;
  private final Upstream upstream;
  private final Acknowledgements acknowledgements;
  private final Failover failover;
  private final List<Runnable> roleListeners = new ArrayList<>();

  /// What [ReplicationSettings#primary] was when it was last obeyed.
  private Optional<HostAndPort> primary = Optional.empty();

  private boolean started;
  private boolean fenced;
  private boolean stopped;
  private int farewellSeconds;

  public Replication(Parts parts) {
    ServerSettings server = parts.settings.server();
    // A library of functions is compiled on the thread that runs the stream.
    ExecutorService threads =
        Executors.newThreadPerTaskExecutor(
            Thread.ofPlatform()
                .name("larder-replication")
                .stackSize(Interpreter.THREAD_STACK_BYTES)
                .factory());
    context =
        new Context(
            parts.engine,
            parts.lock,
            server,
            parts.writers,
            parts.loads,
            new Spools(server, parts.place),
            threads,
            parts.log,
            parts.onFailure);
    settings = server.replication;
    downstream = new Downstream(context);
    upstream = new Upstream(context, downstream, parts.tls);
    acknowledgements = new Acknowledgements(context, downstream);
    failover = new Failover(context, this, downstream, upstream);

    parts
        .engine
        .commands()
        .add("server", new RoleCommands(context, this, downstream, upstream, failover).all());
    parts
        .engine
        .commands()
        .add(
            "server",
            new SyncCommands(context, this, downstream, upstream, acknowledgements, failover)
                .all());
    parts
        .engine
        .commands()
        .add("generic", List.of(new WaitCommand(context, acknowledgements).declare()));
    new ReplicationInfo(settings, downstream, upstream, acknowledgements, failover)
        .addTo(parts.engine.info());
    parts.engine.addChore(this::keepUp);
    Configuration configuration = parts.settings.configuration();
    configuration.onChange(this::obeySetting, "replicaof");
    configuration.onChange(
        this::keepUp,
        "min-replicas-to-write",
        "min-replicas-to-ack",
        "min-replicas-max-lag",
        "replica-read-only");
    obeySetting();
    var _ = keepUp();
  }

  /// Begins to follow or to lead, now that the server has loaded its files.
  ///
  /// @param loaded what its snapshot held, if all of its data is from one
  public void start(Optional<Inventory> loaded) {
    try {
      context.spools().sweep();
    } catch (IOException e) {
      context.log().log(
          Level.WARNING, "Cannot remove what an earlier sync left in dir: " + FileErrors.reason(e));
    }
    started = true;
    loaded.flatMap(Position::of).ifPresent(this::resume);
    primary.filter(_ -> !fenced).ifPresent(upstream::connect);
  }

  public boolean isPrimary() {
    return primary.isEmpty();
  }

  /// Becomes a replica of a server, unless it is one already. It ends a `FAILOVER`.
  public void follow(HostAndPort address) {
    if (!isFollowing(address)) {
      unfence();
      failover.end();
      demote(address);
    }
  }

  /// Whether it follows that server, or is trying to.
  public boolean isFollowing(HostAndPort address) {
    return upstream.isDialling() && primary.filter(address::matches).isPresent();
  }

  /// Becomes a primary, unless it is one already.
  public void promote() {
    unfence();
    if (isPrimary()) {
      return;
    }
    failover.end();
    setPrimary(Optional.empty());
    upstream.end();
    downstream.lead();
    context.log().log(Level.INFO, "Now a primary, from offset " + offset());
    announceRole();
  }

  /// Makes a replica hang up, and a primary change nothing by itself, until it is told to [#follow]
  /// or to [#promote] itself.
  public void fence() {
    fenced = true;
    downstream.setFrozen(true);
    upstream.hangUp();
  }

  /// The name of the stream that has led to the data.
  public String id() {
    return downstream.history.id();
  }

  public long offset() {
    return downstream.history.offset();
  }

  public List<Replica> replicas() {
    return Collections.unmodifiableList(downstream.replicas());
  }

  /// Asks the replicas how far they are, and returns an offset that only one that has read the
  /// question can acknowledge.
  public long probe() {
    return downstream.probe();
  }

  /// Waits until so many replicas have all of the stream so far, and tells whether they did in
  /// time. Not for a holder of the engine lock.
  public boolean awaitReplicas(int count, Duration timeout) {
    long offset = context.lock().get(this::offset);
    return await(() -> stopped || countAt(offset) >= count, timeout)
        && context.lock().get(() -> countAt(offset) >= count);
  }

  /// Has `listener` run after each promotion, and each change of primary.
  public void onRoleChange(Runnable listener) {
    roleListeners.add(listener);
  }

  /// Has `action` run when a full sync drops the data, which no effect tells of.
  public void beforeFullSync(Runnable action) {
    upstream.beforeFullSync = action;
  }

  /// Lets a full sync replace the data only if `allowed` holds for the name of its stream.
  public void allowFullSync(Predicate<String> allowed) {
    upstream.allowsFullSync = allowed;
  }

  /// Counts only some replicas towards `min-replicas-to-ack`.
  public void countAcknowledgementsOf(Predicate<Replica> counted) {
    acknowledgements.countOnly(counted);
  }

  /// What a snapshot that is taken now notes, so that a restart from it can go on in the stream.
  public Map<String, String> snapshotProperties() {
    return downstream.noteSnapshot().map(Position::asProperties).orElse(Map.of());
  }

  public void resetStatistics() {
    downstream.resetStatistics();
    upstream.resetStatistics();
  }

  /// Ends the stream where it is, which is where the last snapshot was taken.
  ///
  /// @param patiently whether [#close] waits for the replicas to get there
  public void stop(boolean patiently) {
    if (!stopped) {
      stopped = true;
      farewellSeconds = patiently ? settings.shutdownSeconds : 0;
      upstream.disconnect();
      downstream.setFrozen(true);
      context.effects().unsubscribe(downstream);
    }
  }

  /// Waits for the replicas, drops them, and ends its threads. Not for a holder of the engine lock.
  @Override
  public void close() {
    context.lock().run(() -> stop(false));
    if (!await(() -> !isAnyReplicaBehind(), Duration.ofSeconds(farewellSeconds))) {
      context.log().log(Level.WARNING, "Stopping before every replica has caught up");
    }
    context.lock().run(downstream::close);
    context.threads().close();
  }

  void demote(HostAndPort address) {
    boolean wasPrimary = isPrimary();
    if (wasPrimary) {
      downstream.relay();
      upstream.begin();
    }
    setPrimary(Optional.of(address));
    if (started && !stopped) {
      context.log().log(Level.INFO, "Now a replica of " + address);
      upstream.connect(address);
    }
    announceRole();
    // Last, since a node of a cluster has a better answer for those that wait for a key.
    if (wasPrimary) {
      context
          .engine()
          .sessions()
          .suspensions()
          .dismissAll(
              "UNBLOCKED force unblock from blocking operation, instance state changed (master ->"
                  + " replica?)");
    }
  }

  private void unfence() {
    if (fenced) {
      fenced = false;
      downstream.setFrozen(stopped || failover.isUnderWay());
    }
  }

  private void resume(Position position) {
    downstream.forgetHistory("");
    downstream.history.adopt(position);
    if (isPrimary()) {
      // Its replicas may have got further than the snapshot.
      downstream.lead();
    }
  }

  private void obeySetting() {
    settings.primary.ifPresentOrElse(this::follow, this::promote);
  }

  private void setPrimary(Optional<HostAndPort> address) {
    primary = address;
    settings.primary = address;
  }

  private void announceRole() {
    var _ = keepUp();
    context.holds().review();
    roleListeners.forEach(Runnable::run);
  }

  private boolean await(Supplier<Boolean> condition, Duration timeout) {
    for (Moment since = Moment.now();
        !context.lock().get(condition);
        LockSupport.parkNanos(POLL_NANOS)) {
      if (since.millisAgo() >= timeout.toMillis()) {
        return false;
      }
    }
    return true;
  }

  private long countAt(long offset) {
    return downstream.replicas().stream().filter(replica -> replica.acknowledged >= offset).count();
  }

  private boolean isAnyReplicaBehind() {
    return downstream.replicas().stream()
        .anyMatch(
            replica ->
                replica.isOnline() && replica.acknowledges && replica.acknowledged < offset());
  }

  private long keepUp() {
    if (stopped) {
      return Long.MAX_VALUE;
    }
    downstream.tendIfDue();
    acknowledgements.keepUp();
    if (!isPrimary()) {
      upstream.keepUp();
    }
    return failover.keepUp();
  }
}
