package dev.larder.engine.stats;

import java.util.Arrays;

/// Counts durations in buckets that are at most 1/32 of their value wide.
final class Histogram {
  private static final int PRECISION_BITS = 5;

  /// Some eighteen minutes.
  private static final long LONGEST_NANOS = (1L << 40) - 1;

  private final long[] counts = new long[bucketOf(LONGEST_NANOS) + 1];
  private long count;

  void add(long nanos, long times) {
    counts[bucketOf(Math.clamp(nanos, 0, LONGEST_NANOS))] += times;
    count += times;
  }

  void addAll(Histogram other) {
    for (int bucket = 0; bucket < counts.length; bucket++) {
      counts[bucket] += other.counts[bucket];
    }
    count += other.count;
  }

  /// Keeps only what `earlier` did not have yet, and leaves the whole in that.
  void keepGrowthSince(Histogram earlier) {
    count = 0;
    for (int bucket = 0; bucket < counts.length; bucket++) {
      long whole = counts[bucket];
      counts[bucket] = Math.max(0, whole - earlier.counts[bucket]);
      count += counts[bucket];
      earlier.count += whole - earlier.counts[bucket];
      earlier.counts[bucket] = whole;
    }
  }

  long count() {
    return count;
  }

  /// The number of durations shorter than `nanos`, which is exact for a power of two.
  long countBelow(long nanos) {
    return nanos > LONGEST_NANOS ? count : Arrays.stream(counts, 0, bucketOf(nanos)).sum();
  }

  /// The top of the bucket by which `percent` of the durations are reached. There must be some.
  long percentile(double percent) {
    long left = Math.clamp((long) Math.ceil(percent / 100 * (double) count), 1, count);
    int bucket = 0;
    while (left > counts[bucket]) {
      left -= counts[bucket++];
    }
    return leastIn(bucket + 1) - 1;
  }

  void clear() {
    Arrays.fill(counts, 0);
    count = 0;
  }

  private static int bucketOf(long nanos) {
    int droppedBits =
        Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(nanos) - PRECISION_BITS);
    return (droppedBits << PRECISION_BITS) + (int) (nanos >>> droppedBits);
  }

  private static long leastIn(int bucket) {
    int droppedBits = Math.max(0, (bucket >>> PRECISION_BITS) - 1);
    return (long) (bucket - (droppedBits << PRECISION_BITS)) << droppedBits;
  }
}
