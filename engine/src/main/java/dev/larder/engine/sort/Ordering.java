package dev.larder.engine.sort;

import java.util.Arrays;

/// A stable merge sort of indexes, which keeps no more of each run than the wanted slice can use.
final class Ordering {
  /// Compares the items at two indexes, whose keys are equal.
  interface Rule {
    int compare(int a, int b);
  }

  private final long[] keys;
  private final Rule rule;
  private final int[] indexes;
  private final int[] spare;
  private final int wanted;

  private Ordering(long[] keys, Rule rule, int wanted) {
    int size = keys.length;
    this.keys = keys;
    this.rule = rule;
    this.wanted = wanted;
    indexes = new int[size];
    Arrays.setAll(indexes, index -> index);
    spare = new int[Math.min(size / 2, wanted)];
  }

  /// The indexes of the items that would stand from `from` to before `to`, in order of their keys.
  static int[] slice(long[] keys, Rule rule, int from, int to) {
    var ordering = new Ordering(keys, rule, to);
    ordering.sort(0, keys.length);
    return Arrays.copyOfRange(ordering.indexes, from, to);
  }

  private boolean precedes(int a, int b) {
    return keys[a] == keys[b] ? rule.compare(a, b) < 0 : keys[a] < keys[b];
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
          right < rightEnd && precedes(indexes[right], spare[left])
              ? indexes[right++]
              : spare[left++];
    }
  }
}
