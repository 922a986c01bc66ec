package dev.larder.engine.settings;

/// How the memory of expired keys is reclaimed. Under each, no command ever sees such a key.
public enum ExpireStrategy {
  /// At the deadline.
  TIMELY,
  /// By checking a few keys at a time, `hz` times a second.
  SAMPLED,
  /// When the key is touched, or memory is needed.
  LAZY
}
