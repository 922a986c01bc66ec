package dev.larder.engine.keyspace;

import java.util.Arrays;

/// The clock that orders uses of keys.
///
/// Milliseconds cannot order a million requests a second, so it ticks with use: about a thousand
/// times in as many uses as there are keys, and at each new second. A short history leads from a
/// tick back to the time, to within about 2% of its age.
public final class Recency {
  /// Entries keep 32 bits of a tick. [Ager] stops them from growing older than this for long.
  static final long OLDEST_AGE = 1L << 30;

  private static final int TICKS_PER_TURNOVER = 1024;
  private static final int HISTORY = 4096;
  private static final int HISTORY_PRECISION = 64;

  private final long[] ticks = new long[HISTORY];
  private final long[] seconds = new long[HISTORY];
  private int checkpoints;
  private long second = Long.MIN_VALUE;
  private long tick;
  private long usesPerTick = 1;
  private long usesLeft;

  public long now() {
    return tick;
  }

  /// The tick at which an entry was last used.
  public long lastUsed(long entry) {
    return tick - Integer.toUnsignedLong((int) tick - Entry.lastUsed(entry));
  }

  /// The current time, in Unix seconds.
  public long second() {
    return second;
  }

  /// The time of an earlier tick, in Unix seconds.
  public long secondOf(long earlierTick) {
    if (earlierTick >= ticks[checkpoints - 1]) {
      return second;
    }
    int found = Arrays.binarySearch(ticks, 0, checkpoints, earlierTick);
    return seconds[found >= 0 ? found : Math.max(0, -found - 2)];
  }

  /// The seconds since an entry was last used.
  public long idleSeconds(long entry) {
    return Math.max(0, second - secondOf(lastUsed(entry)));
  }

  /// A tick of about so many seconds ago, or else the first that is remembered.
  long tickBefore(long secondsAgo) {
    int checkpoint = checkpoints - 1;
    while (checkpoint > 0 && second - seconds[checkpoint] < secondsAgo) {
      checkpoint--;
    }
    return Math.max(ticks[checkpoint], tick - OLDEST_AGE);
  }

  /// The ticks that pass in so many uses.
  public long ticksIn(long uses) {
    return uses / usesPerTick;
  }

  /// Counts a use, and returns the tick to record for it.
  int use(Keyspace keyspace) {
    if (--usesLeft <= 0) {
      tick++;
      // Counting keys visits every database, which is too dear for each use of a small cache.
      if (usesPerTick > 16 || tick % 16 == 0) {
        usesPerTick = 1 + keyspace.size() / TICKS_PER_TURNOVER;
      }
      usesLeft = usesPerTick;
    }
    return (int) tick;
  }

  void observe(long nowMillis) {
    if (nowMillis / 1000 == second) {
      return;
    }
    second = nowMillis / 1000;
    if (checkpoints == HISTORY) {
      thinHistory();
    }
    ticks[checkpoints] = ++tick;
    seconds[checkpoints++] = second;
  }

  /// Drops each checkpoint that is close to the one before it, for its age.
  private void thinHistory() {
    int kept = 1;
    for (int i = 1; i < checkpoints; i++) {
      if ((seconds[i] - seconds[kept - 1]) * HISTORY_PRECISION >= Math.abs(second - seconds[i])
          && seconds[i] > seconds[kept - 1]) {
        ticks[kept] = ticks[i];
        seconds[kept++] = seconds[i];
      }
    }
    checkpoints = Math.min(kept, HISTORY - 1);
  }
}
