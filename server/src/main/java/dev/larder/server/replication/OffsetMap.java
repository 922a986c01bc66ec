package dev.larder.server.replication;

import dev.larder.engine.client.Holds;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/// Turns offsets of a primary's replication stream into those of its effect stream. The two run
/// side by side, but for what only one of them gets, such as pings and messages. Where it is not
/// sure, it errs low.
final class OffsetMap {
  /// More than there can be clients that wait for an answer each.
  private static final int MOST_MARKS = 1 << 16;

  /// Both offsets, at each place where replicas were asked how far they are.
  private final NavigableMap<Long, Long> marks = new TreeMap<>();

  /// How far the two have been apart, and since which offset.
  private long difference;

  private long since;

  void restart(long offset, long effectsOffset) {
    marks.clear();
    marks.put(offset, effectsOffset);
    difference = offset - effectsOffset;
    since = offset;
  }

  void note(long offset, long effectsOffset) {
    if (offset - effectsOffset != difference) {
      difference = offset - effectsOffset;
      since = offset;
    }
  }

  void mark(long offset, long effectsOffset) {
    marks.put(offset, effectsOffset);
    if (marks.size() > MOST_MARKS) {
      marks.pollFirstEntry();
    }
  }

  void forgetBefore(long offset) {
    Long needed = marks.floorKey(offset);
    if (needed != null) {
      marks.headMap(needed).clear();
    }
  }

  long effectsAt(long offset) {
    Map.Entry<Long, Long> mark = marks.floorEntry(offset);
    return Math.max(
        offset >= since ? offset - difference : Holds.NOTHING,
        mark == null ? Holds.NOTHING : mark.getValue());
  }
}
