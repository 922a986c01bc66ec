package dev.larder.engine.transaction;

import dev.larder.engine.client.PerSession;
import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.KeyName;
import dev.larder.engine.keyspace.KeyObservers;
import dev.larder.engine.keyspace.Keyspace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The keys that sessions watch.
public final class Watches {
  private static final class Watcher {
    /// Whether each key existed when it was first watched.
    final Map<KeyName, Boolean> keys = new HashMap<>();

    final Session session;
    long keptBytes;
    boolean touched;

    Watcher(Session session) {
      this.session = session;
    }
  }

  private final Keyspace keyspace;
  private final KeyObservers<Watcher> observers;
  private final PerSession<Watcher> watchers;
  private int watcherCount;

  Watches(Keyspace keyspace, Sessions sessions) {
    this.keyspace = keyspace;
    observers =
        new KeyObservers<>(
            keyspace,
            new KeyObservers.Listener<>() {
              @Override
              public void changed(KeyName key, Set<Watcher> watching) {
                watching.forEach(watcher -> watcher.touched = true);
              }

              @Override
              public void replaced(KeyName key, Set<Watcher> watching) {
                // Removing an expired key that was swapped in must not count as a change.
                List<Watcher> untouched =
                    watching.stream().filter(watcher -> !watcher.touched).toList();
                boolean exists = keyspace.peek(key) != Entry.ABSENT;
                untouched.forEach(
                    watcher -> watcher.touched = exists || watcher.keys.getOrDefault(key, false));
              }
            });
    watchers =
        sessions.perSession(
            watcher -> {
              watcher.keys.keySet().forEach(key -> observers.remove(key, watcher));
              watcherCount--;
              watcher.session.keep(-watcher.keptBytes);
            });
  }

  public int watcherCount() {
    return watcherCount;
  }

  public int keyCount() {
    return observers.keyCount();
  }

  public int keyCount(Session session) {
    Watcher watcher = watchers.get(session);
    return watcher == null ? 0 : watcher.keys.size();
  }

  /// Whether a key that the session watches has changed, expired or been evicted.
  public boolean isTouched(Session session) {
    Watcher watcher = watchers.get(session);
    if (watcher == null) {
      return false;
    }
    // A key that has expired need not have been removed: a replica and a pause only hide it.
    watcher.keys.forEach(
        (key, existed) -> {
          if (keyspace.peek(key) == Entry.ABSENT && existed) {
            watcher.touched = true;
          }
        });
    return watcher.touched;
  }

  void add(Session session, Key key) {
    long bytes = Session.bytesToKeep(1, key.length());
    session.requireRoomToKeep(bytes);
    boolean exists = keyspace.database(session.database).contains(key);
    Watcher watcher = watchers.getOrCreate(session, Watcher::new);
    watcherCount += watcher.keys.isEmpty() ? 1 : 0;
    KeyName name = KeyName.of(session.database, key);
    if (watcher.keys.putIfAbsent(name, exists) == null) {
      watcher.keptBytes += bytes;
      session.keep(bytes);
    }
    observers.add(name, watcher);
  }

  void clear(Session session) {
    watchers.release(session);
  }
}
