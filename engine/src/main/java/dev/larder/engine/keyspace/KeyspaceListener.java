package dev.larder.engine.keyspace;

/// Hears of each change as it is made.
public interface KeyspaceListener {
  /// The change may be half done, so the listener must not read or change the keyspace.
  void changed(int database, Key key, Event event);

  /// Every key of a database has gone, or has traded places with those of another. The listener may
  /// look keys up.
  void replaced(int database);
}
