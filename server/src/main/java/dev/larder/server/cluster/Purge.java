package dev.larder.server.cluster;

import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.Slots;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.store.LongList;
import dev.larder.store.index.IndexWalker;

/// Removes the keys of slots that are elsewhere, a slice at a time.
final class Purge {
  private final Context context;
  private final LongList entries = new LongList();
  private final Key key;
  private SlotSet slots = SlotSet.NONE;
  private long cursor = IndexWalker.START;
  private boolean running;

  Purge(Context context) {
    this.context = context;
    key = context.keyspace().newKey();
  }

  /// From now on these slots, and no others, are to be empty.
  void clear(SlotSet unwanted) {
    slots = unwanted;
    running = keysLeft() > 0;
  }

  long keysLeft() {
    return context.keysIn(slots);
  }

  /// Does a slice, and tells whether more can be done at once.
  boolean work() {
    Keyspace keyspace = context.keyspace();
    if (!running
        || keyspace.keepsExpired()
        || context.engine().loading().isOn()
        || keyspace.snapshots().isBackedUp()) {
      return false;
    }
    cursor = context.database().walker().collect(cursor, entries.clear());
    keyspace.beginCommand(false, false, true);
    try {
      for (int i = 0; i < entries.size(); i++) {
        if (slots.contains(Slots.of(key.moveToKeyOf(entries.get(i))))) {
          context.database().remove(key);
        }
      }
    } finally {
      keyspace.endCommand();
    }
    running = cursor != IndexWalker.START || keysLeft() > 0;
    return running;
  }
}
