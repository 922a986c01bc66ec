package dev.larder.engine.list;

import dev.larder.engine.keyspace.Event;

/// An end of a list.
public enum End {
  LEFT,
  RIGHT;

  private static final Event LPUSH = new Event("lpush", 'l');
  private static final Event RPUSH = new Event("rpush", 'l');
  private static final Event LPOP = new Event("lpop", 'l');
  private static final Event RPOP = new Event("rpop", 'l');

  Event pushed() {
    return this == LEFT ? LPUSH : RPUSH;
  }

  Event popped() {
    return this == LEFT ? LPOP : RPOP;
  }
}
