package dev.larder.engine.keyspace;

/// Hears of each change as it is made. A listener must not read or change the keyspace then.
public interface KeyspaceListener {
  void changed(int database, Key key, Event event);

  /// Every key of a database is about to go, or to trade places with those of another.
  void replacing(int database);
}
