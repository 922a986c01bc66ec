package dev.larder.engine.keyspace;

import dev.larder.store.LongList;

/// Keeps the age of long-idle entries from wrapping around to that of fresh ones.
public final class Ager {
  private final Keyspace keyspace;
  private final LongList entries = new LongList();
  private final Pass pass;
  private long lastPassTick;

  public Ager(Keyspace keyspace) {
    this.keyspace = keyspace;
    pass = new Pass(keyspace, this::capAges);
  }

  /// Does a slice of work, and tells whether more is waiting.
  public boolean work() {
    long now = keyspace.recency().now();
    if (!pass.isRunning()) {
      if (now - lastPassTick < Recency.OLDEST_AGE) {
        return false;
      }
      lastPassTick = now;
    }
    return pass.advance(8);
  }

  private long capAges(Database database, long cursor) {
    Recency recency = keyspace.recency();
    long oldest = recency.now() - Recency.OLDEST_AGE;
    long next = database.walker().collect(cursor, entries.clear());
    for (int i = 0; i < entries.size(); i++) {
      long entry = entries.get(i);
      if (recency.lastUsed(entry) < oldest) {
        Entry.setUsage(entry, (int) oldest, Entry.heat(entry));
      }
    }
    return next;
  }
}
