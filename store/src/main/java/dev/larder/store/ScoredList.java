package dev.larder.store;

import java.util.Arrays;

/// A reusable list of longs, each with a score to sort by. No score is NaN when it is sorted.
public final class ScoredList {
  /// Orders two items whose scores are equal, as a `Comparator` would.
  public interface TieOrder {
    /// Leaves them in the order in which they were added.
    TieOrder AS_ADDED = (_, _) -> 0;

    int compare(long left, long right);
  }

  private static final int INITIAL_CAPACITY = 64;
  private static final int KEPT_CAPACITY = 4096;

  /// Up to here, insertion beats merging.
  private static final int SHORT_RUN = 12;

  private double[] scores = new double[INITIAL_CAPACITY];
  private long[] items = new long[INITIAL_CAPACITY];
  private double[] spareScores = {};
  private long[] spareItems = {};
  private int size;

  public void add(double score, long item) {
    if (size == items.length) {
      scores = Arrays.copyOf(scores, 2 * size);
      items = Arrays.copyOf(items, 2 * size);
    }
    scores[size] = score;
    items[size++] = item;
  }

  public int size() {
    return size;
  }

  public double score(int index) {
    assert index < size;
    return scores[index];
  }

  public long item(int index) {
    assert index < size;
    return items[index];
  }

  public void setScore(int index, double score) {
    assert index < size;
    scores[index] = score;
  }

  /// Removes the items whose score is NaN.
  public void removeUnscored() {
    int kept = 0;
    for (int i = 0; i < size; i++) {
      if (!Double.isNaN(scores[i])) {
        put(kept++, scores[i], items[i]);
      }
    }
    size = kept;
  }

  /// Puts the lowest score first. It takes linear time on a list that is in order already.
  public void sort(TieOrder ties) {
    if (spareItems.length < size / 2) {
      spareScores = new double[items.length / 2];
      spareItems = new long[items.length / 2];
    }
    sort(0, size, ties);
  }

  public ScoredList clear() {
    size = 0;
    if (items.length > KEPT_CAPACITY) {
      scores = new double[INITIAL_CAPACITY];
      items = new long[INITIAL_CAPACITY];
      spareScores = new double[0];
      spareItems = new long[0];
    }
    return this;
  }

  private void sort(int start, int end, TieOrder ties) {
    if (end - start <= SHORT_RUN) {
      sortByInsertion(start, end, ties);
      return;
    }
    int middle = (start + end) >>> 1;
    sort(start, middle, ties);
    sort(middle, end, ties);
    if (follows(scores[middle - 1], items[middle - 1], scores[middle], items[middle], ties)) {
      merge(start, middle, end, ties);
    }
  }

  private void sortByInsertion(int start, int end, TieOrder ties) {
    for (int i = start + 1; i < end; i++) {
      double score = scores[i];
      long item = items[i];
      int at = i;
      for (; at > start && follows(scores[at - 1], items[at - 1], score, item, ties); at--) {
        put(at, scores[at - 1], items[at - 1]);
      }
      put(at, score, item);
    }
  }

  private void merge(int start, int middle, int end, TieOrder ties) {
    System.arraycopy(scores, start, spareScores, 0, middle - start);
    System.arraycopy(items, start, spareItems, 0, middle - start);
    for (int at = start, left = 0, right = middle; at < right; at++) {
      if (right < end
          && follows(spareScores[left], spareItems[left], scores[right], items[right], ties)) {
        put(at, scores[right], items[right++]);
      } else {
        put(at, spareScores[left], spareItems[left++]);
      }
    }
  }

  private void put(int index, double score, long item) {
    scores[index] = score;
    items[index] = item;
  }

  private static boolean follows(
      double score, long item, double otherScore, long other, TieOrder ties) {
    return score == otherScore ? ties.compare(item, other) > 0 : score > otherScore;
  }
}
