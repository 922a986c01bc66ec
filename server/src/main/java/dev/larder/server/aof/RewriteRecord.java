package dev.larder.server.aof;

import dev.larder.engine.info.Fields;
import java.util.function.LongSupplier;

/// How rewrites have gone, and so when another may be tried.
final class RewriteRecord {
  private static final long RETRY_MILLIS = 5_000;

  /// A rewrite that is not needed waits twice as long after each failure, up to ten minutes or so.
  private static final int MOST_DOUBLINGS = 7;

  private final LongSupplier nowMillis;
  private long startedAtMillis;
  private long endedAtMillis;
  private long lastSeconds = -1;
  private long attempts;
  private long failuresInARow;

  RewriteRecord(LongSupplier nowMillis) {
    this.nowMillis = nowMillis;
  }

  void noteStart() {
    attempts++;
    startedAtMillis = nowMillis.getAsLong();
  }

  void noteEnd(boolean succeeded) {
    endedAtMillis = nowMillis.getAsLong();
    lastSeconds = secondsSinceStart();
    failuresInARow = succeeded ? 0 : failuresInARow + 1;
  }

  boolean mayRetry(boolean needed) {
    long doublings = needed ? 0 : Math.min(failuresInARow - 1, MOST_DOUBLINGS);
    return failuresInARow == 0
        || Math.abs(nowMillis.getAsLong() - endedAtMillis) >= RETRY_MILLIS << doublings;
  }

  void describe(Fields fields, boolean running) {
    fields.put("aof_last_rewrite_time_sec", lastSeconds);
    fields.put("aof_current_rewrite_time_sec", running ? secondsSinceStart() : -1);
    fields.put("aof_last_bgrewrite_status", failuresInARow == 0 ? "ok" : "err");
    fields.put("aof_rewrites", attempts);
    fields.put("aof_rewrites_consecutive_failures", failuresInARow);
  }

  private long secondsSinceStart() {
    return Math.max(0, nowMillis.getAsLong() - startedAtMillis) / 1000;
  }
}
