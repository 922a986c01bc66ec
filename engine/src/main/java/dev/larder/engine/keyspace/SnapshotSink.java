package dev.larder.engine.keyspace;

import dev.larder.store.Bytes;

/// Takes every entry as it was at one instant. It is called under the engine lock.
public interface SnapshotSink {
  /// This is the instant: the snapshot has every effect so far, and none that follows.
  void begin();

  /// Entries come in no order, and each must be copied before this returns.
  void accept(int database, long entry);

  /// Takes the next part of a large entry, and tells whether that was the last. Until then the
  /// entry stays as it is, unless the sink [allows edits][#allowEdits], and others may come through
  /// [#accept].
  default boolean acceptSlice(int database, long entry) {
    accept(database, entry);
    return true;
  }

  /// Lets members of the large entry change between its slices if it can, and tells whether it
  /// does.
  default boolean allowEdits(long entry) {
    return false;
  }

  /// While this does not hold, the edits that can wait do.
  default boolean hasRoomForEdits() {
    return true;
  }

  /// Hears that a member of the large entry may be about to come, change or go.
  default void beforeEdit(Bytes member) {}

  /// While this holds the walk waits, so that the sink has room left for what writers change.
  default boolean isBusy() {
    return isFull();
  }

  /// While this holds, all writers wait. Entries that expire or are evicted still come.
  boolean isFull();

  void end();

  /// Takes the place of [#end] if the sink was refused memory.
  default void fail(Throwable cause) {}
}
