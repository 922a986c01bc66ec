package dev.larder.engine.collection;

import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import java.util.random.RandomGenerator;

/// The members of a set, hash or sorted set. Each is named by a handle, which means something only
/// to the collection that gave it, and only until that changes.
public interface Members {
  /// Starts a [#scan], and is returned when the scan is over.
  long START = 0;

  /// How many members to want at a time in a walk through all, so that they stay in the processor's
  /// cache.
  int STEP = 256;

  long size();

  /// Whether the members lie in one short run, so that walking all costs little more than reaching
  /// one.
  boolean isPacked();

  /// Adds about `wanted` members, and returns the cursor to go on from. A packed collection adds
  /// all, whatever the cursor.
  long scan(long cursor, long wanted, LongList members);

  /// A member of a collection that is not empty, chosen evenly.
  long random(RandomGenerator random);

  /// A member's name, until the next call of this method.
  Bytes name(long member);

  /// Drops the members that clients must not see from those that [#scan] gave.
  default void dropHidden(LongList members) {}

  default LongList collectAll(LongList members) {
    scan(START, Long.MAX_VALUE, members);
    return members;
  }
}
