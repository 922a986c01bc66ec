package dev.larder.server.net;

import dev.larder.engine.keyspace.SliceTimer;
import java.util.function.LongSupplier;

/// Limits how long connections are served from inside one poll. Their replies bring new requests,
/// which keep the poll going, while scripts, woken clients and new connections wait for its end.
///
/// Only connections that come back are limited, so a crowd of any size is served once.
final class Haste {
  private static final long MOST_NANOS = 250_000;

  private final SliceTimer repeats;
  private long poll = 1;

  Haste(LongSupplier nanoTime) {
    repeats = new SliceTimer(nanoTime, MOST_NANOS);
  }

  /// The number of the current poll, which is never 0.
  long poll() {
    return poll;
  }

  void beginPoll() {
    poll++;
    repeats.reset();
  }

  /// Whether a connection whose last request was taken in `servedInPoll` may be served now.
  boolean allows(long servedInPoll) {
    return servedInPoll != poll || !repeats.isUp();
  }
}
