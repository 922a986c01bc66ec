package dev.larder.server.replication;

import dev.larder.engine.client.Holds;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/// Turns offsets of a primary's replication stream into those of its effect stream. The two run
/// side by side, but for what only one of them gets, such as pings.
final class OffsetMap {
  /// A replica that is further behind counts as having nothing.
  private static final int MOST_SHIFTS = 1024;

  /// Both offsets at each place where their difference has changed.
  private final NavigableMap<Long, Long> shifts = new TreeMap<>();

  private long difference;

  void restart(long offset, long effectsOffset) {
    shifts.clear();
    shift(offset, effectsOffset);
  }

  void note(long offset, long effectsOffset) {
    if (offset - effectsOffset != difference) {
      shift(offset, effectsOffset);
    }
  }

  long effectsAt(long offset) {
    Map.Entry<Long, Long> before = shifts.floorEntry(offset);
    if (before == null) {
      return Holds.NOTHING;
    }
    return before.getValue() + (offset - before.getKey());
  }

  private void shift(long offset, long effectsOffset) {
    difference = offset - effectsOffset;
    shifts.put(offset, effectsOffset);
    if (shifts.size() > MOST_SHIFTS) {
      shifts.pollFirstEntry();
    }
  }
}
