package dev.larder.engine.keyspace;

/// What happened to a key, in the terms of Redis's keyspace notifications. Each data type declares
/// its own beside its commands.
///
/// @param category the letter that `notify-keyspace-events` selects it by
/// @param isLapse whether time or a lack of memory brings it about, rather than a command
public record Event(String name, char category, boolean isLapse) {
  public static final Event SET = new Event("set", '$');
  public static final Event SETRANGE = new Event("setrange", '$');
  public static final Event APPEND = new Event("append", '$');
  public static final Event INCRBY = new Event("incrby", '$');
  public static final Event INCRBYFLOAT = new Event("incrbyfloat", '$');

  /// A change that no notification tells of, since no letter selects it.
  public static final Event UNPUBLISHED = new Event("", '\0');

  static final Event DEL = new Event("del", 'g');
  static final Event EXPIRE = new Event("expire", 'g');
  static final Event PERSIST = new Event("persist", 'g');
  static final Event RENAME_FROM = new Event("rename_from", 'g');
  static final Event RENAME_TO = new Event("rename_to", 'g');
  static final Event MOVE_FROM = new Event("move_from", 'g');
  static final Event MOVE_TO = new Event("move_to", 'g');
  static final Event COPY_TO = new Event("copy_to", 'g');
  static final Event EXPIRED = new Event("expired", 'x', true);
  static final Event EVICTED = new Event("evicted", 'e', true);
  static final Event NEW = new Event("new", 'n');
  static final Event MISS = new Event("keymiss", 'm');

  public Event(String name, char category) {
    this(name, category, false);
  }
}
