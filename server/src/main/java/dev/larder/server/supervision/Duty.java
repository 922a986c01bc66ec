package dev.larder.server.supervision;

/// What the sentinels have last asked of a server.
public enum Duty {
  NONE,
  /// It was supervised before it restarted, and may have been replaced since.
  AWAITING,
  LEADING,
  FOLLOWING,
  FENCED
}
