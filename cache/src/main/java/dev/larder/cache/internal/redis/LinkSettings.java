package dev.larder.cache.internal.redis;

import java.time.Duration;

/// How a client treats its connections.
///
/// @param timeout the longest wait for one reply
/// @param trustsRestarts whether data from an earlier run of a server counts as current
public record LinkSettings(Duration timeout, boolean trustsRestarts) {
  static final Duration HEARTBEAT = Duration.ofMillis(200);

  /// Long enough for every other process to reconnect and send the invalidations that it owes.
  static final Duration SETTLING = HEARTBEAT.multipliedBy(3);

  private static final Duration MIN_CONNECT_TIMEOUT = Duration.ofSeconds(3);

  /// How long after a heartbeat was sent its answer vouches for the local tier: until the answer to
  /// the next one is overdue.
  long trustNanos() {
    return timeout.plus(HEARTBEAT).toNanos();
  }

  /// No caller waits for a connection, so it may take longer than a request.
  Duration connectTimeout() {
    return timeout.compareTo(MIN_CONNECT_TIMEOUT) > 0 ? timeout : MIN_CONNECT_TIMEOUT;
  }
}
