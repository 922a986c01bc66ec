package dev.larder.engine.client;

/// What `WAITAOF` needs to know of replication. Called under the engine lock.
public interface Replicas {
  /// How many replicas have the effect stream on their disks, up to `offset`.
  int withOnDisk(long offset);

  /// Asks the replicas to say how far they are.
  void askForProgress();

  /// Whether this server is itself a replica.
  boolean hasPrimary();
}
