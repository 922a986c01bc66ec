package dev.larder.engine.keyspace;

import dev.larder.store.LongList;
import dev.larder.store.index.IndexWalker;
import java.util.function.Consumer;

/// Stores whole values that come from elsewhere: from a snapshot, or with `RESTORE`.
public final class Arrivals {
  private static final Event RESTORE = new Event("restore", 'g');

  private final Database database;
  private final Keyspace keyspace;

  Arrivals(Database database, Keyspace keyspace) {
    this.database = database;
    this.keyspace = keyspace;
  }

  /// Gives a value that has just been created its deadline, and returns its entry from now on.
  public long setDeadline(Key key, long entry, long deadline) {
    return deadline == Deadline.NONE ? entry : database.changeDeadline(key, deadline);
  }

  /// Removes a key if it exists, and reports nothing.
  public void discard(Key key) {
    if (database.contains(key)) {
      database.removeUnreported(key);
    }
  }

  /// Makes an entry look as if it was last used so long ago, or else when the server started.
  public void setIdle(long entry, long seconds) {
    Entry.setUsage(entry, (int) keyspace.recency().tickBefore(seconds), Entry.heat(entry));
  }

  public void setHeat(long entry, int heat) {
    Entry.setUsage(entry, Entry.lastUsed(entry), heat);
  }

  /// Lets `builder` fill a database of its own, so that a failure leaves no trace, and then frees
  /// whatever was not [taken][#take] from it.
  public void withWorkbench(Consumer<Database> builder) {
    Table table = keyspace.newTable();
    try {
      builder.accept(new Database(keyspace, database.number(), table));
    } finally {
      var left = new LongList();
      long cursor = IndexWalker.START;
      do {
        cursor = table.index().walker().dismantle(cursor, left);
      } while (cursor != IndexWalker.START);
      table.free();
      left.stream().forEach(keyspace.entries()::free);
    }
  }

  /// Moves an entry's value here from a workbench, in place of whatever the key holds, reports
  /// that, and returns the new entry.
  public long take(Key key, long source, long deadline) {
    int bytes = Entry.valueBytes(source);
    long slot = database.slotToChange(key);
    long entry = keyspace.entries().copy(source, key, bytes, bytes, deadline);
    database.installAsNew(key, slot, entry);
    Entries.handOverBlocks(source, entry);
    keyspace.reportWrite(database.number(), key, RESTORE);
    return entry;
  }
}
