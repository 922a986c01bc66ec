package dev.larder.engine.rdb;

import dev.larder.store.Bytes;
import dev.larder.store.LongList;

/// The members of a large collection that its slices have yet to reach. Unlike a cursor, it keeps
/// its place while members come, change and go. A handle is valid until the next such change.
public interface Remainder extends AutoCloseable {
  long NONE = 0;

  /// The member of that name, or [#NONE] if there is none or it has been passed.
  long find(Bytes name);

  /// Passes the next members, which it adds to `members`, and tells whether any are left.
  boolean take(LongList members);

  Bytes name(long member);

  void write(long member, RdbOutput out);

  @Override
  default void close() {}
}
