package dev.larder.engine.keyspace;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The observers of single keys, in the order that they came. It listens to the keyspace only while
/// there are some.
public final class KeyObservers<T> implements KeyspaceListener {
  /// Hears of what happens to observed keys. It must not add or remove observers then.
  public interface Listener<T> {
    /// Called as [KeyspaceListener#changed] is.
    void changed(KeyName key, Set<T> observers);

    /// Called as [KeyspaceListener#replaced] is, whether or not the key was or is there.
    void replaced(KeyName key, Set<T> observers);
  }

  private static final int FILTER_SLOTS = 4096;

  private final Keyspace keyspace;
  private final Listener<T> listener;
  private final Map<KeyName, Set<T>> observers = new HashMap<>();

  /// Counts the observed keys by hash, so that a change to another is seldom copied to the heap.
  private final int[] filter = new int[FILTER_SLOTS];

  public KeyObservers(Keyspace keyspace, Listener<T> listener) {
    this.keyspace = keyspace;
    this.listener = listener;
  }

  public int keyCount() {
    return observers.size();
  }

  public List<KeyName> keys() {
    return List.copyOf(observers.keySet());
  }

  /// A live view.
  public Set<T> of(KeyName key) {
    return observers.getOrDefault(key, Set.of());
  }

  public void add(KeyName key, T observer) {
    if (observers.isEmpty()) {
      keyspace.listen(this);
    }
    Set<T> others = observers.computeIfAbsent(key, _ -> LinkedHashSet.newLinkedHashSet(1));
    if (others.isEmpty()) {
      filter[slot(key.hash())]++;
    }
    others.add(observer);
  }

  public void remove(KeyName key, T observer) {
    Set<T> others = observers.get(key);
    if (others != null && others.remove(observer) && others.isEmpty()) {
      observers.remove(key);
      filter[slot(key.hash())]--;
      if (observers.isEmpty()) {
        keyspace.stopListening(this);
      }
    }
  }

  @Override
  public void changed(int database, Key key, Event event) {
    if (filter[slot(key.hash())] > 0) {
      KeyName name = KeyName.of(database, key);
      Set<T> found = observers.get(name);
      if (found != null) {
        listener.changed(name, found);
      }
    }
  }

  @Override
  public void replaced(int database) {
    observers.forEach(
        (key, found) -> {
          if (key.database() == database) {
            listener.replaced(key, found);
          }
        });
  }

  private static int slot(long hash) {
    return (int) hash & (FILTER_SLOTS - 1);
  }
}
