package dev.larder.server.replication;

import dev.larder.engine.client.ClientType;
import dev.larder.engine.client.Holds;
import dev.larder.engine.client.PerSession;
import dev.larder.engine.client.Session;
import dev.larder.engine.info.Fields;
import dev.larder.engine.keyspace.EffectSink;
import dev.larder.resp.RespBuffer;
import dev.larder.server.settings.ReplicationSettings;
import dev.larder.store.MemoryRefusedException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// The server's own replicas, and the stream that they are sent: its effects while it is a primary,
/// and otherwise its primary's stream byte for byte.
final class Downstream implements EffectSink {
  private static final long TEND_EVERY_MILLIS = 100;
  private static final long KEEP_ALIVE_MILLIS = 1000;

  final History history;

  private final Context context;
  private final ReplicationSettings settings;
  private final List<Replica> replicas = new ArrayList<>();
  private final PerSession<Replica> introduced;
  private final OffsetMap offsets = new OffsetMap();
  private final RespBuffer request = new RespBuffer();

  /// Whether the server's own effects make the stream, so that it may add to it.
  private boolean leading = true;

  private boolean frozen;
  private Moment tendedAt = Moment.now();
  private Moment keptAliveAt = tendedAt;
  private Moment pingedAt = tendedAt;
  private Moment neededAt = tendedAt;
  private long fullSyncs;
  private long continuations;
  private long refusedContinuations;

  Downstream(Context context) {
    this.context = context;
    settings = context.settings();
    history = new History(settings, this::oldestUnsent);
    introduced = context.engine().sessions().perSession(this::forget);
  }

  /// Those that have asked for the stream.
  List<Replica> replicas() {
    return replicas;
  }

  Replica of(Session session) {
    return introduced.getOrCreate(session, _ -> new Replica(session, history));
  }

  boolean isLeading() {
    return leading;
  }

  /// Makes the server's own effects the stream, as a branch of what went before.
  void lead() {
    dropAll("the stream has a new name");
    leading = true;
    history.database = 0;
    neededAt = Moment.now();
    if (history.isRecorded()) {
      history.branch(history.newId());
      subscribe();
    }
  }

  /// From now on the stream is what is [appended][#append].
  void relay() {
    boolean wasLeading = leading;
    leading = false;
    context.effects().unsubscribe(this);
    if (wasLeading && context.effects().isHalfWay()) {
      forgetHistory("a transaction's writes cannot enter the stream");
    } else if (!history.isRecorded()) {
      dropAll("this server has no stream in which to place its snapshot");
    }
  }

  /// While it is, no ping, probe, expiry or eviction moves the offset.
  void setFrozen(boolean newFrozen) {
    frozen = newFrozen;
    context.engine().keyspace().setFollowing(frozen || !leading);
  }

  /// Starts to record the stream, if that has not begun.
  void record() {
    neededAt = Moment.now();
    if (!history.isRecorded() && leading) {
      history.record();
      subscribe();
    }
  }

  void forgetHistory(String reason) {
    dropAll(reason);
    context.effects().unsubscribe(this);
    history.forget();
  }

  /// Sends a replica the rest of the stream that it names if that is at hand, and else all data.
  void admit(Replica replica, String id, long offset) throws IOException {
    if (history.continues(id, offset)) {
      continuations++;
      enlist(replica);
      replica.sent = offset;
      replica.say(
          replica.capabilities.contains("psync2")
              ? "+CONTINUE " + history.id() + "\r\n"
              : "+CONTINUE\r\n");
      replica.stream();
      log(Level.INFO, "Replica " + replica + " goes on from offset " + offset);
      return;
    }
    String mark = replica.capabilities.contains("eof") ? history.newId() : "";
    replica.sync =
        new FullSync(context, replica, mark, this::markInstant, reason -> drop(replica, reason));
    replica.state = Replica.State.AWAITING_SNAPSHOT;
    fullSyncs++;
    refusedContinuations += id.equals("?") ? 0 : 1;
    enlist(replica);
    log(
        Level.INFO,
        "Replica "
            + replica
            + " gets a full sync"
            + (id.equals("?")
                ? ""
                : ", since its offset " + offset + " of " + id + " is not in the backlog"));
  }

  /// The place of a snapshot that is taken now.
  Optional<Position> noteSnapshot() {
    context.effects().restateDatabase();
    return history.position();
  }

  @Override
  public void accept(long address, long bytes) {
    append(address, bytes);
    offsets.note(history.offset(), context.effects().offset());
  }

  void append(long address, long bytes) {
    try {
      history.backlog().append(address, bytes);
    } catch (MemoryRefusedException e) {
      forgetHistory("there is no memory for the backlog");
    }
    for (int i = 0; i < replicas.size(); i++) {
      replicas.get(i).session.link.wake();
    }
  }

  /// Asks the replicas how far they are, and returns an offset that only one that has read the
  /// question can acknowledge.
  long probe() {
    return request("REPLCONF", "GETACK", "*") ? history.offset() : history.offset() + 1;
  }

  /// How much of the effect stream a replica has at an offset of the replication stream.
  long effectsAt(long offset) {
    return leading ? offsets.effectsAt(offset) : Holds.NOTHING;
  }

  void dropAll(String reason) {
    List.copyOf(replicas).forEach(replica -> drop(replica, reason));
  }

  void tendIfDue() {
    if ((!history.isRecorded() && replicas.isEmpty()) || tendedAt.millisAgo() < TEND_EVERY_MILLIS) {
      return;
    }
    tendedAt = Moment.now();
    if (history.isRecorded()) {
      history.backlog().trim();
    }
    if (!replicas.isEmpty()) {
      neededAt = tendedAt;
      tendReplicas();
    } else if (leading
        && settings.leastToAcknowledge == 0
        && settings.backlogSeconds != 0
        && neededAt.secondsAgo() >= settings.backlogSeconds) {
      forgetHistory("");
    }
  }

  void describeStatistics(Fields fields) {
    fields.put("sync_full", fullSyncs);
    fields.put("sync_partial_ok", continuations);
    fields.put("sync_partial_err", refusedContinuations);
  }

  void resetStatistics() {
    fullSyncs = 0;
    continuations = 0;
    refusedContinuations = 0;
  }

  void close() {
    forgetHistory("the server stops");
    request.close();
  }

  private void subscribe() {
    context.effects().subscribeReplicas(this);
    offsets.restart(history.offset(), context.effects().offset());
  }

  private Position markInstant() {
    record();
    return noteSnapshot().orElseThrow();
  }

  private void enlist(Replica replica) {
    if (replicas.isEmpty()) {
      pingedAt = Moment.now();
    }
    replicas.add(replica);
    replica.session.type = ClientType.REPLICA;
    replica.session.feed = replica;
  }

  private void tendReplicas() {
    offsets.forgetBefore(replicas.stream().mapToLong(Replica::acknowledged).min().orElseThrow());
    boolean keepingAlive = keptAliveAt.millisAgo() >= KEEP_ALIVE_MILLIS;
    keptAliveAt = keepingAlive ? tendedAt : keptAliveAt;
    for (Replica replica : List.copyOf(replicas)) {
      if (replica.state == Replica.State.AWAITING_SNAPSHOT) {
        replica.say(keepingAlive ? "\n" : "");
      } else if ((replica.acknowledges || !replica.isOnline())
          && replica.heardAt.secondsAgo() > settings.timeoutSeconds) {
        drop(replica, "it has been silent for longer than repl-timeout");
      }
    }
    if (pingedAt.secondsAgo() >= settings.pingSeconds) {
      pingedAt = tendedAt;
      request("PING");
    }
  }

  /// Adds a command of the server's own to the stream, and tells whether it could.
  private boolean request(String... words) {
    if (!leading || frozen || replicas.isEmpty() || !history.isRecorded()) {
      return false;
    }
    request.clear();
    request.array(words.length);
    for (String word : words) {
      request.bulk(word);
    }
    offsets.mark(history.offset(), context.effects().offset());
    accept(request.address(), request.written());
    return true;
  }

  private void drop(Replica replica, String reason) {
    log(Level.INFO, "Dropping replica " + replica + ": " + reason);
    replica.session.kill();
    introduced.release(replica.session);
  }

  /// Its session has closed, or been reset.
  private void forget(Replica replica) {
    replica.state = Replica.State.GONE;
    if (replica.sync != null) {
      replica.sync.cancel();
      replica.sync = null;
    }
    if (replicas.remove(replica)) {
      replica.session.closeAfterReply();
      log(Level.INFO, "Replica " + replica + " has gone");
    }
  }

  private long oldestUnsent() {
    long oldest = Long.MAX_VALUE;
    for (int i = 0; i < replicas.size(); i++) {
      oldest = Math.min(oldest, replicas.get(i).sent);
    }
    return oldest;
  }

  private void log(Level level, String message) {
    context.log().log(level, message);
  }
}
