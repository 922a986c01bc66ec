package dev.larder.engine.tracking;

import dev.larder.engine.client.ClientType;
import dev.larder.engine.client.PerSession;
import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.command.AclCategory;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.connection.ClientReports;
import dev.larder.engine.info.Info;
import dev.larder.engine.info.InfoSection;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.KeyspaceListener;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.store.Allocator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/// Follows the reads of the sessions that track, and the keyspace while there are any.
public final class Tracking implements KeyspaceListener, AutoCloseable {
  /// The writer of a change that no command made. Client ids start at 1.
  static final long NO_ONE = 0;

  private static final long IDLE_BYTES_PER_SLICE = 1 << 20;

  /// Apart from the keyspace's, so that clients' reads never evict data.
  private final Allocator allocator = new Allocator();

  private final Map<Long, Tracker> byId = new LinkedHashMap<>();
  private final PerSession<Tracker> trackers;
  private final Readers readers;
  private final Broadcasts broadcasts;
  private final Keyspace keyspace;
  private final EngineSettings settings;
  private final Sessions sessions;
  private final RandomGenerator random;
  private boolean inUse;

  public Tracking(
      Keyspace keyspace, EngineSettings settings, Sessions sessions, RandomGenerator random) {
    this.keyspace = keyspace;
    this.settings = settings;
    this.sessions = sessions;
    this.random = random;
    trackers = sessions.perSession(this::release);
    readers = new Readers(allocator, keyspace.hasher(), byId::get);
    broadcasts = new Broadcasts(allocator, keyspace.hasher());
  }

  /// The subcommands of `CLIENT`.
  public List<Command> commands() {
    return new TrackingCommands(this, sessions).all();
  }

  public void addTo(Info info, ClientReports clientReports) {
    info.add(InfoSection.CLIENTS, fields -> fields.put("tracking_clients", byId.size()));
    info.add(InfoSection.MEMORY, fields -> fields.put("mem_tracking_table", allocator.usedBytes()));
    info.add(
        InfoSection.STATS,
        fields -> {
          fields.put("tracking_total_keys", readers.keys());
          fields.put("tracking_total_items", readers.items());
          fields.put("tracking_total_prefixes", broadcasts.prefixCount());
        });
    clientReports.describeWith(this::describe);
  }

  public boolean isInUse() {
    return inUse;
  }

  /// Notes the keys that a command has read, on behalf of the session whose request it is part of.
  public void noteReads(Call call) {
    Session caller = sessions.caller();
    Tracker tracker = caller == null ? null : trackers.get(caller);
    Command command = call.command();
    // A script has read only what its commands have.
    if (tracker != null
        && tracker.remembersReads()
        && command.is(CommandFlag.READ_ONLY)
        && !command.categories().contains(AclCategory.SCRIPTING)) {
      call.forEachKey(key -> readers.remember(key, tracker));
      readers.trim(settings.mostTrackedKeys, random);
    }
  }

  /// Uses up `CLIENT CACHING`, which lasts through a transaction and through other `CLIENT`
  /// commands.
  public void endRequest(Session session, @Nullable Command command) {
    Tracker tracker = trackers.get(session);
    if (tracker != null && tracker.cachingGiven) {
      tracker.cachingGiven =
          session.queueing || (command != null && command.name().startsWith("client|"));
    }
  }

  /// Sends the changes so far to the sessions that follow prefixes. Call it before replies leave.
  public void broadcast() {
    broadcasts.send();
  }

  /// Does a slice of upkeep, and tells whether more is due.
  public boolean work() {
    broadcast();
    boolean more = readers.trim(settings.mostTrackedKeys, random);
    more |= readers.freeSome();
    if (allocator.idleBytes() > IDLE_BYTES_PER_SLICE) {
      allocator.discardIdle(IDLE_BYTES_PER_SLICE);
    }
    return more;
  }

  @Override
  public void changed(int database, Key key, Event event) {
    Session caller = sessions.caller();
    long writerId = caller == null || event.isLapse() ? NO_ONE : caller.id;
    readers.changed(key, writerId);
    broadcasts.changed(key, writerId);
  }

  @Override
  public void replaced(int database) {}

  @Override
  public void flushedOrSwapped() {
    byId.values().forEach(Tracker::invalidateAll);
    readers.clear();
  }

  @Override
  public void close() {
    readers.close();
    broadcasts.close();
    allocator.close();
  }

  @Nullable Tracker of(Session session) {
    return trackers.get(session);
  }

  Tracker turnOn(Session session, List<String> prefixes) {
    Tracker tracker = trackers.getOrCreate(session, Tracker::new);
    byId.put(session.id, tracker);
    prefixes.forEach(prefix -> broadcasts.follow(tracker, prefix));
    if (!inUse) {
      inUse = true;
      keyspace.listen(this);
    }
    return tracker;
  }

  void turnOff(Session session) {
    trackers.release(session);
  }

  private void release(Tracker tracker) {
    byId.remove(tracker.session.id);
    broadcasts.unfollowAll(tracker);
    if (byId.isEmpty()) {
      inUse = false;
      keyspace.stopListening(this);
      readers.clear();
    }
  }

  private void describe(Session session, Map<String, Object> fields) {
    Tracker tracker = trackers.get(session);
    if (tracker != null) {
      String others = String.valueOf(fields.get("flags")).replace(ClientType.NORMAL.flag(), "");
      fields.put(
          "flags",
          others
              + "t"
              + (tracker.redirectBroken ? "R" : "")
              + (tracker.mode == Tracker.Mode.BCAST ? "B" : ""));
      fields.put("redir", tracker.redirectId());
    }
  }
}
