package dev.larder.server.supervision;

import java.util.List;

/// What supervision needs of replication.
public interface Replicator {
  /// A replica that is online.
  ///
  /// @param name its run id if it is a Larder server, and else its address
  /// @param canBeFenced only such a replica can promise not to be promoted
  record Follower(String name, boolean canBeFenced, long acknowledged) {}

  boolean isPrimary();

  long offset();

  /// `min-replicas-to-ack`.
  int acksRequired();

  List<Follower> followers();

  /// Asks every replica to acknowledge, and returns an offset that none can reach without having
  /// heard that.
  long probe();

  /// Counts towards [#acksRequired] only the replicas with these names.
  void countOnly(List<String> names);

  /// Makes it a primary if it is none, and ends a [#fence].
  void promote();

  /// Lets a full sync replace the data only with that of this replication id.
  void syncOnlyWith(String history);

  /// Also drops the clients of a primary, so that they ask the sentinels again.
  void follow(Order.Follow order);

  /// Keeps the offset where it is, until the next [#promote], [#follow] or [#release]. A replica
  /// drops its link for that, but loads a snapshot that it has.
  void fence();

  /// Takes back every restriction that was set here.
  void release();
}
