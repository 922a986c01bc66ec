package dev.larder.server.net;

import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// Keeps a loop awake for a moment while it has one client, which sends each request right after
/// the last reply. Falling asleep and being woken would take a fifth of that client's time.
///
/// Each wait in vain doubles the number of requests before the next try, so a client that is far
/// away, pauses or needs the same core costs next to nothing.
final class Lingering {
  private static final long MOST_NANOS = 25_000;
  private static final int LEAST_TURNS_ALONE = 8;
  private static final int MOST_TURNS_ALONE = 4096;

  private final LongSupplier nanoTime;
  private @Nullable Object client;
  private int turnsAlone;
  private int turnsNeeded = LEAST_TURNS_ALONE;

  Lingering(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  @SuppressWarnings("ReferenceEquality")
  void noteTurnOf(Object served) {
    turnsAlone = served == client ? Math.min(turnsAlone + 1, MOST_TURNS_ALONE) : 0;
    client = served;
  }

  /// Repeats `poll` until it finds work or the moment has passed. Tells whether it polled at all.
  boolean linger(BooleanSupplier poll) {
    if (turnsAlone < turnsNeeded) {
      return false;
    }
    long start = nanoTime.getAsLong();
    while (!poll.getAsBoolean()) {
      if (nanoTime.getAsLong() - start > MOST_NANOS) {
        turnsAlone = 0;
        turnsNeeded = Math.min(2 * turnsNeeded, MOST_TURNS_ALONE);
        return true;
      }
    }
    turnsNeeded = Math.max(turnsNeeded - turnsNeeded / 4, LEAST_TURNS_ALONE);
    return true;
  }
}
