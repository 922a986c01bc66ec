package dev.larder.sentinel.watch;

import dev.larder.sentinel.state.Roster;
import dev.larder.sentinel.state.Shard;
import dev.larder.server.supervision.Order;
import java.util.ArrayDeque;
import java.util.Deque;

/// The leases that one leader has given for one shard.
final class Grants {
  /// Clocks may run at rates that differ by this part.
  private static final int DRIFT_DIVISOR = 16;

  private static final int MOST_READINGS = 16;

  private final Deque<Sighting> readings = new ArrayDeque<>();
  private long lastFrom;

  /// @param leadingSince an earlier leader may have granted a lease from as late as this
  Grants(long leadingSince) {
    lastFrom = leadingSince;
  }

  /// How long to wait to be sure that a lease has run out on its holder's clock.
  static long millisToOutlast(Roster roster) {
    return roster.leaseMillis() + Math.ceilDiv(roster.leaseMillis(), DRIFT_DIVISOR);
  }

  /// The latest reading of the primary's clock that it is safe to grant a lease from.
  long grant(Sighting latest, long confirmedAt) {
    readings.removeIf(reading -> !reading.report().runId().equals(latest.report().runId()));
    if (readings.size() == MOST_READINGS) {
      readings.removeLast();
    }
    readings.add(latest);
    long granted = Order.Lead.NO_GRANT;
    while (!readings.isEmpty() && readings.getFirst().heardAt() <= confirmedAt) {
      Sighting reading = readings.removeFirst();
      granted = reading.report().status().orElseThrow().clock();
      lastFrom = Math.max(lastFrom, reading.heardAt());
    }
    return granted;
  }

  /// When every lease from the sentinels has run out, if no more are granted.
  long endAt(Shard shard) {
    return lastFrom
        + shard.rosters().stream().mapToLong(Grants::millisToOutlast).max().orElseThrow();
  }
}
