package dev.larder.engine.keyspace;

import dev.larder.store.index.IndexWalker;

/// A walk through every database, a few segments of its index at a time.
public final class Pass {
  /// Handles the segment at `cursor`, and returns the next cursor.
  public interface Step {
    long take(Database database, long cursor);
  }

  private final Keyspace keyspace;
  private final Step step;
  private int database;
  private long cursor = IndexWalker.START;

  public Pass(Keyspace keyspace, Step step) {
    this.keyspace = keyspace;
    this.step = step;
  }

  public boolean isRunning() {
    return database != 0 || cursor != IndexWalker.START;
  }

  /// Takes up to `steps` steps, and tells whether the pass has more.
  public boolean advance(int steps) {
    for (int i = 0; i < steps; i++) {
      cursor = step.take(keyspace.database(database), cursor);
      if (cursor == IndexWalker.START && ++database == keyspace.databaseCount()) {
        abandon();
        return false;
      }
    }
    return true;
  }

  void abandon() {
    database = 0;
    cursor = IndexWalker.START;
  }
}
