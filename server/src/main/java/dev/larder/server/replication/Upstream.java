package dev.larder.server.replication;

import dev.larder.engine.Engine;
import dev.larder.engine.client.Holds;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.Gate;
import dev.larder.engine.command.Traits;
import dev.larder.engine.info.Fields;
import dev.larder.engine.info.InfoSection;
import dev.larder.server.security.Tls;
import dev.larder.server.settings.HostAndPort;
import dev.larder.server.settings.ReplicationSettings;
import dev.larder.server.settings.ServerSettings;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// The server as a replica of one primary: what becomes of the stream, and what clients are
/// refused.
final class Upstream implements Follower.Destination, Gate {
  /// With its `run_id`, a word by which a replica makes itself known. Redis passes over it.
  static final String RUN_CAPABILITY = "run-";

  private static final long COMPLAIN_EVERY_SECONDS = 10;
  private static final int MOST_MARKS = 1 << 16;

  /// An offset of the stream, and that of the effects that it had here.
  private record Mark(long offset, long effectsOffset) {}

  private final Context context;
  private final Engine engine;
  private final ReplicationSettings settings;
  private final Downstream downstream;
  private final History history;
  private final Tls tls;
  private final LocalDeadlines localDeadlines;
  private final Queue<Mark> unsynced = new ArrayDeque<>();

  /// Decides by the name of a stream whether its snapshot may replace the data.
  Predicate<String> allowsFullSync = _ -> true;

  Runnable beforeFullSync = () -> {};

  /// Set while the primary is to take over from this server. It hears why that has failed, or else
  /// nothing once it has worked.
  @Nullable Consumer<Optional<String>> handover;

  private @Nullable Follower follower;
  private @Nullable Moment downSince;
  private @Nullable Moment complainedAt;
  private Optional<Moment> acknowledgedEarlier = Optional.empty();
  private boolean up;

  /// Whether it has dropped the data for a whole snapshot that has yet to load.
  private boolean emptied;

  private boolean loading;

  /// Whether the follower is kept only until its load has ended.
  private boolean parting;

  private long markedOffset = -1;
  private long diskOffset = -1;
  private long errors;

  Upstream(Context context, Downstream downstream, Tls tls) {
    this.context = context;
    this.downstream = downstream;
    this.tls = tls;
    engine = context.engine();
    settings = context.settings();
    history = downstream.history;
    localDeadlines = new LocalDeadlines(engine);
  }

  /// Starts to refuse clients as a replica does.
  void begin() {
    engine.keyspace().setFollowing(true);
    engine.gates().set(this, true);
  }

  void connect(HostAndPort primary) {
    disconnect();
    follower = new Follower(context, primary, this);
  }

  /// Hangs up, but finishes a load, since that snapshot may be the only copy of the data.
  void hangUp() {
    if (loading && follower != null) {
      parting = true;
      follower.link().close();
    } else {
      disconnect();
    }
  }

  void disconnect() {
    parting = false;
    if (follower != null) {
      follower.stop();
      acknowledgedEarlier = acknowledgedAt();
      follower = null;
    }
    if (up) {
      linked(false);
    }
    if (loading) {
      loadFailed();
    }
  }

  void end() {
    disconnect();
    downSince = null;
    engine.keyspace().setFollowing(false);
    engine.gates().set(this, false);
    localDeadlines.clear();
    if (emptied) {
      endLoading();
    }
  }

  boolean isUp() {
    return up;
  }

  boolean isDialling() {
    return follower != null && !parting;
  }

  /// Whether a full sync is why the server answers `LOADING`.
  boolean isLoading() {
    return emptied || loading;
  }

  /// Whether only the primary keeps the server from serving: a load has failed, or waits for the
  /// rest of its snapshot.
  boolean isStranded() {
    return emptied != loading;
  }

  Follower.State state() {
    return follower == null ? Follower.State.CONNECT : follower.state();
  }

  void keepUp() {
    localDeadlines.keepUp(!settings.readOnly);
  }

  @Override
  public PrimaryLink.Dial dial() {
    ServerSettings server = context.server();
    int ownPort =
        tls.outgoing().isPresent() && server.tls.port != 0 ? server.tls.port : server.port;
    var introductions = new ArrayList<List<String>>();
    introductions.add(
        List.of(
            "listening-port",
            Integer.toString(settings.announcedPort == 0 ? ownPort : settings.announcedPort)));
    if (!settings.announcedHost.isEmpty()) {
      introductions.add(List.of("ip-address", settings.announcedHost));
    }
    introductions.add(
        List.of(
            "capa",
            "eof",
            "capa",
            "psync2",
            "capa",
            RUN_CAPABILITY + engine.info().read(InfoSection.SERVER).text("run_id")));

    return new PrimaryLink.Dial(
        settings.primary.orElseThrow(),
        settings.sourceAddress,
        tls.outgoing(),
        settings.login(),
        introductions,
        handover != null);
  }

  @Override
  public Optional<Position> position() {
    return history.position();
  }

  @Override
  public boolean accepts(PrimaryLink.Offer offer) {
    if (handover != null) {
      handover.accept(Optional.empty());
    }
    if (offer.startsWithSnapshot()) {
      return allowsFullSync.test(offer.id());
    }
    if (history.isRecorded() && !offer.id().equals(history.id())) {
      history.branch(offer.id());
      downstream.dropAll("the stream has a new name");
    }
    return history.isRecorded();
  }

  @Override
  public void refused(String reason) {
    if (handover != null) {
      handover.accept(Optional.of(reason));
    }
  }

  @Override
  public boolean beginLoadIfEmpty() {
    boolean empty =
        (!history.isRecorded() || history.offset() == 0)
            && engine.keyspace().databases().stream().allMatch(database -> database.size() == 0)
            && engine.scripting().libraries().sources().isEmpty();
    if (empty) {
      beginLoad();
    }
    return empty;
  }

  @Override
  public void snapshotArrived() {
    emptied = true;
    if (!loading) {
      beginLoad();
    }
  }

  /// After a whole snapshot it goes on answering `LOADING`, which also keeps the empty data out of
  /// its files. Otherwise it is as empty as it was.
  @Override
  public void loadFailed() {
    loading = false;
    context.loads().dropAll();
    engine.loading().set(emptied);
    partIfAsked();
  }

  @Override
  public void loaded(Position position) {
    loading = false;
    history.adopt(position);
    endLoading();
    partIfAsked();
  }

  @Override
  public void linked(boolean isUp) {
    up = isUp;
    downSince = isUp ? null : Moment.now();
    forgetDisk();
  }

  @Override
  public void applied(long address, long bytes, int database) {
    history.database = database;
    if (history.isRecorded()) {
      downstream.append(address, bytes);
    }
    if (!history.isRecorded()) {
      redial();
    }
  }

  @Override
  public void failed(String error) {
    errors++;
    boolean resyncing = !settings.onError.equals("ignore");
    if (complainedAt == null || complainedAt.secondsAgo() >= COMPLAIN_EVERY_SECONDS) {
      complainedAt = Moment.now();
      context.log().log(
          Level.WARNING,
          "A command from the primary failed, so "
              + (resyncing ? "this replica syncs anew: " : "this replica's data may differ: ")
              + error);
    }
    if (resyncing) {
      downstream.forgetHistory("this server's data is in doubt");
      redial();
    }
  }

  @Override
  public Follower.Progress progress() {
    long effectsOnDisk = context.holds().onDisk();
    if (effectsOnDisk == Holds.NOTHING) {
      forgetDisk();
    } else if (markedOffset != history.offset()) {
      markedOffset = history.offset();
      unsynced.add(new Mark(markedOffset, context.effects().offset()));
      if (unsynced.size() > MOST_MARKS) {
        unsynced.remove();
      }
    }
    while (!unsynced.isEmpty() && unsynced.element().effectsOffset <= effectsOnDisk) {
      diskOffset = unsynced.remove().offset;
    }
    return new Follower.Progress(history.offset(), diskOffset, unsynced.isEmpty());
  }

  @Override
  public Stage stage() {
    return Stage.REPLICATION;
  }

  @Override
  public void check(Call call, Traits traits) {
    if (call.session().replaying) {
      return;
    }
    boolean refused = settings.readOnly && traits.any(CommandFlag.WRITE);
    if (call.isNested() && call.session().caller == null) {
      // A transaction runs whole, even if one of its commands has made this a replica.
      if (refused) {
        downstream.forgetHistory("a transaction has changed this server's data");
      }
      return;
    }
    if (refused) {
      throw new CommandException("READONLY", "You can't write against a read only replica.");
    }
    if (!up && !settings.servesStaleData && !traits.all(CommandFlag.STALE)) {
      throw call.session().caller != null
          ? new CommandException("Can not execute the command on a stale replica")
          : new CommandException(
              "MASTERDOWN",
              "Link with MASTER is down and replica-serve-stale-data is set to 'no'.");
    }
  }

  void describe(Fields fields) {
    HostAndPort primary = settings.primary.orElseThrow();
    Optional<PrimaryLink> link = Optional.ofNullable(follower).map(Follower::link);
    boolean syncing = state() == Follower.State.SYNC;
    fields.put("master_host", primary.host());
    fields.put("master_port", primary.port());
    fields.put("master_link_status", up ? "up" : "down");
    fields.put("master_last_io_seconds_ago", up ? link.orElseThrow().heardAt().secondsAgo() : -1);
    fields.put("master_sync_in_progress", syncing);
    fields.put("slave_repl_offset", history.offset());
    if (syncing) {
      fields.put("master_sync_read_bytes", link.orElseThrow().snapshotBytes());
      fields.put("master_sync_last_io_seconds_ago", link.orElseThrow().heardAt().secondsAgo());
    }
    if (!up) {
      fields.put("master_link_down_since_seconds", downSince == null ? -1 : downSince.secondsAgo());
    }
    fields.put("slave_priority", settings.priority);
    fields.put("slave_read_only", settings.readOnly);
    fields.put("replica_announced", settings.announced);
    fields.put("master_last_ack_ms_ago", acknowledgedAt().map(Moment::millisAgo).orElse(-1L));
  }

  void describeStatistics(Fields fields) {
    fields.put("slave_expires_tracked_keys", localDeadlines.size());
    fields.put("unexpected_error_replies", errors);
  }

  void resetStatistics() {
    errors = 0;
  }

  private Optional<Moment> acknowledgedAt() {
    return Optional.ofNullable(follower)
        .flatMap(Follower::acknowledgedAt)
        .or(() -> acknowledgedEarlier);
  }

  private void beginLoad() {
    loading = true;
    downstream.forgetHistory("this server takes a full sync itself");
    localDeadlines.clear();
    engine.loading().set(true);
    beforeFullSync.run();
    context.loads().dropAll();
  }

  private void partIfAsked() {
    if (parting) {
      disconnect();
    }
  }

  private void endLoading() {
    emptied = false;
    engine.loading().set(false);
  }

  private void forgetDisk() {
    unsynced.clear();
    markedOffset = -1;
    diskOffset = -1;
  }

  private void redial() {
    connect(settings.primary.orElseThrow());
  }
}
