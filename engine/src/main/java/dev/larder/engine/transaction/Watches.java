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

    boolean touched;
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
    // Looking at a key that has expired removes it, which touches it.
    watcher.keys.keySet().forEach(keyspace::peek);
    return watcher.touched;
  }

  void add(Session session, Key key) {
    boolean exists = keyspace.database(session.database).contains(key);
    Watcher watcher = watchers.getOrCreate(session, _ -> new Watcher());
    watcherCount += watcher.keys.isEmpty() ? 1 : 0;
    KeyName name = KeyName.of(session.database, key);
    watcher.keys.putIfAbsent(name, exists);
    observers.add(name, watcher);
  }

  void clear(Session session) {
    watchers.release(session);
  }
}
