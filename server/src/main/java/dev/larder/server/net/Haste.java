package dev.larder.server.net;

import java.util.function.LongSupplier;

/// Limits how long connections are served from inside one poll. Their replies bring new requests,
/// which keep the poll going, while scripts, woken clients and new connections wait for its end.
///
/// The time counts from when a connection first comes back, so that a crowd of any size is served
/// once.
final class Haste {
  private static final long MOST_NANOS = 250_000;

  private final LongSupplier nanoTime;
  private long poll = 1;
  private boolean repeating;
  private long repeatingSince;

  Haste(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /// The number of the current poll, which is never 0.
  long poll() {
    return poll;
  }

  void beginPoll() {
    poll++;
    repeating = false;
  }

  /// Whether a connection that was last served in `servedInPoll` may be served now.
  boolean allows(long servedInPoll) {
    if (repeating) {
      return nanoTime.getAsLong() - repeatingSince <= MOST_NANOS;
    }
    if (servedInPoll == poll) {
      repeating = true;
      repeatingSince = nanoTime.getAsLong();
    }
    return true;
  }
}
