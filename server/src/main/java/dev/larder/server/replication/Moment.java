package dev.larder.server.replication;

import java.util.concurrent.TimeUnit;

/// A point in real time. A link's health does not follow the engine's clock, which tests move.
record Moment(long nanos) {
  static Moment now() {
    return new Moment(System.nanoTime());
  }

  long millisAgo() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
  }

  long secondsAgo() {
    return millisAgo() / 1000;
  }
}
