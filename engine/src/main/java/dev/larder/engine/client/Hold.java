package dev.larder.engine.client;

import org.jspecify.annotations.Nullable;

/// Keeps replies from leaving until the changes behind them are safe, as on a disk or a replica.
/// Offsets are those of the effect stream. Event loops call it without the engine lock.
public interface Hold {
  /// The offset up to which changes are safe. Call [Holds#review] after it grows.
  long safeOffset();

  /// Whether every reply waits for the changes that it may have seen. If not, only a connection
  /// that wrote waits.
  default boolean holdsReaders() {
    return false;
  }

  /// Called under the engine lock, before each [#deliver].
  default void prepare() {}

  /// Lets a loop do its part for the changes up to `offset`, just before it would send replies.
  ///
  /// @param idle whether the loop has no other requests to run, and so may wait for the outcome
  default void deliver(long offset, boolean idle) {}

  /// The error that replaces the reply to a write which is still unsafe, or null to wait on. The
  /// write itself stands. Called under the engine lock, at each review and `hz` times a second.
  default @Nullable String refusal(long waitedMillis) {
    return null;
  }
}
