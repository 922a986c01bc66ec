package dev.larder.engine.stream;

import dev.larder.store.Memory;
import dev.larder.store.tree.RankedTree;

/// A consumer in a group, named by its address.
///
///     0        8          16        32
///     | seenAt | activeAt | pending | name |
final class Member {
  /// The [#activeAt] of one that has never been given an entry.
  static final long NEVER = -1;

  private static final int SEEN_AT = 0;
  private static final int ACTIVE_AT = SEEN_AT + Long.BYTES;
  private static final int PENDING = ACTIVE_AT + Long.BYTES;
  static final int FIELD_BYTES = PENDING + RankedTree.ROOT_BYTES;

  private Member() {}

  static long seenAt(long consumer) {
    return Memory.getLong(consumer + SEEN_AT);
  }

  static void setSeenAt(long consumer, long millis) {
    Memory.putLong(consumer + SEEN_AT, millis);
  }

  static long activeAt(long consumer) {
    return Memory.getLong(consumer + ACTIVE_AT);
  }

  static void setActiveAt(long consumer, long millis) {
    Memory.putLong(consumer + ACTIVE_AT, millis);
  }

  static long pendingRoot(long consumer) {
    return consumer + PENDING;
  }
}
