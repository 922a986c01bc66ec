package dev.larder.simulator;

import java.util.HashMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A sequence of requests, with the keys numbered from 0 as they first appear.
///
/// @param keys the number of distinct ones
@SuppressWarnings("ArrayRecordComponent") // Millions of boxed numbers would not do.
public record Trace(String name, int[] requests, int keys) {
  public static Trace of(String name, Stream<String> requestedKeys) {
    var numbers = new HashMap<String, Integer>();
    int[] requests =
        requestedKeys.mapToInt(key -> numbers.computeIfAbsent(key, _ -> numbers.size())).toArray();
    return new Trace(name, requests, numbers.size());
  }

  public int length() {
    return requests.length;
  }

  public int key(int position) {
    return requests[position];
  }

  /// Room for a share of the keys, and at least for one.
  public int entriesFor(double percentOfKeys) {
    return Math.max(1, (int) (keys * percentOfKeys / 100));
  }

  /// The share of requests that `hits` turns down, asked about each position in order.
  double missPercent(IntPredicate hits) {
    return 100.0 * IntStream.range(0, length()).filter(hits.negate()).count() / length();
  }
}
