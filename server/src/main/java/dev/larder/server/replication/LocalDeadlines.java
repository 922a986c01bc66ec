package dev.larder.server.replication;

import dev.larder.engine.Engine;
import dev.larder.engine.client.Session;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.KeyName;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.KeyspaceListener;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/// Expires the keys that a writable replica's own clients have written, of which its primary knows
/// nothing.
final class LocalDeadlines implements KeyspaceListener {
  private static final int KEYS_PER_SLICE = 64;

  private final Engine engine;
  private final Keyspace keyspace;

  /// In the order in which they are looked at, round and round.
  private final SequencedSet<KeyName> keys = new LinkedHashSet<>();

  private boolean listening;

  LocalDeadlines(Engine engine) {
    this.engine = engine;
    keyspace = engine.keyspace();
  }

  int size() {
    return keys.size();
  }

  void keepUp(boolean writable) {
    listen(writable);
    keyspace.setFollowing(false);
    try {
      // A key that can be forgotten earns another look, so that this keeps pace with writes.
      for (int left = Math.min(KEYS_PER_SLICE, keys.size()), most = 16 * KEYS_PER_SLICE;
          left > 0 && most > 0 && !keys.isEmpty();
          most--) {
        KeyName key = keys.removeFirst();
        long entry = keyspace.peek(key);
        if (entry != Entry.ABSENT && Entry.deadline(entry) != Deadline.NONE) {
          keys.add(key);
          left--;
        }
      }
    } finally {
      keyspace.setFollowing(true);
    }
  }

  void clear() {
    keys.clear();
    listen(false);
  }

  @Override
  public void changed(int database, Key key, Event event) {
    Session caller = engine.sessions().caller();
    if (caller != null && !caller.replaying) {
      keys.add(KeyName.of(database, key));
    } else if (!keys.isEmpty()) {
      keys.remove(KeyName.of(database, key));
    }
  }

  @Override
  public void replaced(int database) {}

  private void listen(boolean wanted) {
    if (wanted && !listening) {
      keyspace.listen(this);
    } else if (!wanted && listening) {
      keyspace.stopListening(this);
    }
    listening = wanted;
  }
}
