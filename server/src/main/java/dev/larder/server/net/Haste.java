package dev.larder.server.net;

import java.util.function.LongSupplier;

/// Limits how long connections are served from inside one poll. Their replies bring new requests,
/// which keep the poll going, while scripts, woken clients and new connections wait for its end.
///
/// Only connections that come back are limited, so a crowd of any size is served once.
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

  /// Whether a connection whose last request was taken in `servedInPoll` may be served now.
  boolean allows(long servedInPoll) {
    if (servedInPoll != poll) {
      return true;
    }
    long now = nanoTime.getAsLong();
    if (!repeating) {
      repeating = true;
      repeatingSince = now;
    }
    return now - repeatingSince <= MOST_NANOS;
  }
}
