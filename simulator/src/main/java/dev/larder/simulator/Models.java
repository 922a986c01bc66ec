package dev.larder.simulator;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.engine.simulation.Miniature;
import dev.larder.engine.simulation.Tuning;
import java.util.LinkedHashMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/// The misses, in percent, of caches with room for some number of entries.
public final class Models {
  private Models() {}

  /// Larder's own eviction, with its default settings and a clock that stands still.
  ///
  /// @param policy one of those that may evict any key
  public static double larder(Trace trace, int entries, EvictionPolicy policy) {
    try (var cache =
        new Miniature(Tuning.of(new EngineSettings()), policy, entries, trace.keys(), 1)) {
      return trace.missPercent(
          position -> {
            boolean hit = cache.read(trace.key(position));
            if (!hit) {
              cache.write(trace.key(position), 1, Miniature.FOREVER);
            }
            return hit;
          });
    }
  }

  public static double exactLru(Trace trace, int entries) {
    var cache = new LinkedHashMap<Integer, Boolean>(16, 0.75f, true);
    return trace.missPercent(
        position -> {
          boolean hit = cache.put(trace.key(position), true) != null;
          if (cache.size() > entries) {
            cache.pollFirstEntry();
          }
          return hit;
        });
  }

  /// Belady's: evicts the key whose next request is furthest away.
  public static double optimum(Trace trace, int entries) {
    int[] nextRequest = nextRequests(trace);
    // Each key is represented by the position of its next request.
    var cache = new TreeSet<Integer>();
    return trace.missPercent(
        position -> {
          boolean hit = cache.remove(position);
          if (cache.size() == entries) {
            cache.pollLast();
          }
          cache.add(nextRequest[position]);
          return hit;
        });
  }

  /// A key's last request leads to a position of its own past the end.
  private static int[] nextRequests(Trace trace) {
    int[] byKey = IntStream.range(trace.length(), trace.length() + trace.keys()).toArray();
    int[] next = new int[trace.length()];
    for (int position = trace.length() - 1; position >= 0; position--) {
      next[position] = byKey[trace.key(position)];
      byKey[trace.key(position)] = position;
    }
    return next;
  }
}
