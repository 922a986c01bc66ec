package dev.larder.cache.internal.queue;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Tells a write that can never succeed from a database that is down. A failure counts against a
/// write only if the database blames the data, or has taken other writes since the last failure.
final class Strikes {
  private static final int LIMIT = 5;

  private record Tally(long version, int strikes, long successesThen) {}

  private final Map<String, Tally> byKey = new HashMap<>();
  private long successes;
  private long failuresInARow;

  void succeeded(List<QueuedWrite> batch) {
    successes++;
    failuresInARow = 0;
    batch.forEach(write -> byKey.remove(write.keyText()));
  }

  /// Records a failure, and answers whether to give up on the write.
  boolean isOut(QueuedWrite write, Exception cause) {
    failuresInARow++;
    Tally last = byKey.remove(write.keyText());
    if (last == null || last.version() != write.version()) {
      last = new Tally(write.version(), 0, successes);
    }
    int strikes = last.strikes() + (blamesData(cause) || last.successesThen() != successes ? 1 : 0);
    if (strikes < LIMIT) {
      byKey.put(write.keyText(), new Tally(write.version(), strikes, successes));
    }
    return strikes == LIMIT;
  }

  boolean isFirstFailureInARow() {
    return failuresInARow == 1;
  }

  /// SQL states of class 22 are bad data, and those of class 23 broken constraints.
  private static boolean blamesData(@Nullable Throwable failure) {
    return failure != null
        && ((failure instanceof SQLException sql
                && String.valueOf(sql.getSQLState()).matches("2[23].*"))
            || blamesData(failure.getCause()));
  }
}
