package dev.larder.engine.sort;

import java.util.Arrays;
import java.util.stream.IntStream;

/// A stable merge sort of indexes, which keeps no more of each run than the wanted slice can use.
final class Ordering {
  /// Compares the items at two indexes.
  interface Rule {
    int compare(int a, int b);
  }

  private final Rule rule;
  private final int[] indexes;
  private final int[] spare;
  private final int wanted;

  private Ordering(int size, Rule rule, int wanted) {
    this.rule = rule;
    this.wanted = wanted;
    indexes = IntStream.range(0, size).toArray();
    spare = new int[Math.min(size / 2, wanted)];
  }

  /// The indexes of the items that would stand from `from` to before `to`, of `size` in order.
  static int[] slice(int size, Rule rule, int from, int to) {
    var ordering = new Ordering(size, rule, to);
    ordering.sort(0, size);
    return Arrays.copyOfRange(ordering.indexes, from, to);
  }

  /// Leaves the run's first `wanted` at its start.
  private void sort(int start, int end) {
    if (end - start < 2) {
      return;
    }
    int middle = start + (end - start) / 2;
    sort(start, middle);
    sort(middle, end);
    int leftSize = Math.min(middle - start, wanted);
    int rightEnd = middle + Math.min(end - middle, wanted);
    System.arraycopy(indexes, start, spare, 0, leftSize);
    for (int at = start, left = 0, right = middle; left < leftSize && at - start < wanted; at++) {
      indexes[at] =
          right < rightEnd && rule.compare(indexes[right], spare[left]) < 0
              ? indexes[right++]
              : spare[left++];
    }
  }
}
