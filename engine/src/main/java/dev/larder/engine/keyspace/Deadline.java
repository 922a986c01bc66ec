package dev.larder.engine.keyspace;

import dev.larder.store.index.HashIndex;

/// A deadline is the last millisecond, in Unix time, during which a key lives. Two negative values
/// are special.
public final class Deadline {
  public static final long NONE = -1;

  /// Tells a write to leave the key's deadline as it is.
  public static final long KEEP = -2;

  private Deadline() {}

  static boolean hasPassed(long deadline, long now) {
    return deadline >= 0 && deadline < now;
  }

  /// The first millisecond at which the key is gone, as the index takes it.
  public static long dueAt(long deadline) {
    return deadline == NONE ? HashIndex.NEVER : Math.min(deadline, HashIndex.NEVER - 2) + 1;
  }
}
