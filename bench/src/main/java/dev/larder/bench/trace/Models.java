package dev.larder.bench.trace;

import java.util.LinkedHashMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/// The misses, in percent, of two ideal caches with room for some number of entries. Like the
/// engine, both store every key that they miss.
public final class Models {
  private Models() {}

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
