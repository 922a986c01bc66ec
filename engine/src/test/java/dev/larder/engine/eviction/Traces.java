package dev.larder.engine.eviction;

import java.util.ArrayList;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/// Seeded sequences of keys.
final class Traces {
  private Traces() {}

  /// A key's popularity is inversely proportional to its number.
  static int[] zipf(int keys, int length) {
    return new SplittableRandom(1).doubles(length).mapToInt(u -> (int) Math.pow(keys, u)).toArray();
  }

  static int[] loop(int keys, int length) {
    return IntStream.range(0, length).map(i -> i % keys).toArray();
  }

  /// Only how lately a key was used says anything of its next use, so nothing can beat LRU.
  static int[] recent(int meanDistance, int length) {
    var random = new SplittableRandom(2);
    var stack = new ArrayList<Integer>();
    int[] trace = new int[length];
    for (int i = 0; i < length; i++) {
      int place = stack.size() - 1 - (int) (random.nextExponential() * meanDistance);
      trace[i] = place < 0 || random.nextInt(10) == 0 ? -1 - i : stack.remove(/* index */ place);
      stack.add(trace[i]);
    }
    return trace;
  }
}
