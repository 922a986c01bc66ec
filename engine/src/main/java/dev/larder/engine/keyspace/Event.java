package dev.larder.engine.keyspace;

/// What happened to a key, in the terms of Redis's keyspace notifications.
public enum Event {
  SET,
  SETRANGE,
  APPEND,
  INCRBY,
  INCRBYFLOAT,
  DEL,
  EXPIRE,
  PERSIST,
  RENAME_FROM,
  RENAME_TO,
  MOVE_FROM,
  MOVE_TO,
  COPY_TO,
  EXPIRED,
  EVICTED
}
