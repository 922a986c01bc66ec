package dev.larder.engine.keyspace;

/// Takes every entry as it was at one instant. It is called under the engine lock.
public interface SnapshotSink {
  /// This is the instant: the snapshot has every effect so far, and none that follows.
  void begin();

  /// Entries come in no order, and each must be copied before this returns.
  void accept(int database, long entry);

  /// While this holds, the walk and all writers wait. Entries that expire or are evicted still
  /// come.
  boolean isFull();

  void end();
}
