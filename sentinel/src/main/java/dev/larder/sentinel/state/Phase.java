package dev.larder.sentinel.state;

/// Where a shard stands in a failover.
public enum Phase {
  SERVING,
  /// Electing, because the primary is down, has restarted or has stepped down.
  FAILING,
  /// Electing, because an operator asked.
  SWITCHING,
  /// Electing, because an operator asked and accepts the loss of acknowledged writes.
  FORCING,
  /// A primary is chosen, and has yet to confirm it.
  PROMOTING,
  /// No longer watched. The record stays, so that a line in a file does not bring it back.
  REMOVED;

  public boolean isElecting() {
    return this == FAILING || this == SWITCHING || this == FORCING;
  }
}
