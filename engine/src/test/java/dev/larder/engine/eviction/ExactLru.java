package dev.larder.engine.eviction;

import java.util.LinkedHashMap;
import java.util.stream.IntStream;

/// The reference model.
final class ExactLru {
  private final LinkedHashMap<Integer, Boolean> keys = new LinkedHashMap<>(16, 0.75f, true);
  private final int room;

  ExactLru(int room) {
    this.room = room;
  }

  boolean request(int key) {
    boolean hit = keys.put(key, true) != null;
    if (keys.size() > room) {
      keys.pollFirstEntry();
    }
    return hit;
  }

  double missPercent(int[] trace) {
    return 100.0 * IntStream.of(trace).filter(key -> !request(key)).count() / trace.length;
  }
}
