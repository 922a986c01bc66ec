package dev.larder.engine.keyspace;

/// Hears of each change as it is made.
public interface KeyspaceListener {
  /// The change may be half done, so the listener must not read or change the keyspace.
  void changed(int database, Key key, Event event);

  /// As [#changed], for an event that is no change of its own, such as a miss.
  default void noticed(int database, Key key, Event event) {}

  /// Every key of a database has gone, or has traded places with those of another. The listener may
  /// look keys up.
  void replaced(int database);

  /// Comes once for each flush or swap, even of databases that were empty.
  default void flushedOrSwapped() {}
}
