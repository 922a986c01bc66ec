package dev.larder.store.hyperloglog;

import dev.larder.store.Bytes;
import java.util.Arrays;

/// Estimates the number of items from how many registers have each rank, by the improved raw
/// estimator of Otmar Ertl's "New cardinality estimation algorithms for HyperLogLog sketches".
public final class Estimator {
  private static final int RANKS = Dense.REGISTER_MASK + 1;
  private static final double REGISTERS = Sketch.REGISTERS;
  private static final double ALPHA = 0.5 / StrictMath.log(2);

  /// A tally for each place in a group, so that equal neighbours do not wait for one counter.
  private final int[] tallies = new int[Dense.GROUP_REGISTERS * RANKS];

  private final Sparse.Visitor runCounter = (_, run) -> tallies[Run.rank(run)] += Run.length(run);

  public long count(Bytes sketch) {
    Arrays.fill(tallies, 0);
    if (Sketch.isDense(sketch)) {
      long address = sketch.address();
      for (int i = 0; i < Dense.GROUPS; i++) {
        tally(Dense.group(address, i));
      }
    } else {
      Sparse.forEachRun(sketch, runCounter);
    }
    return estimate();
  }

  public long count(Registers union) {
    Arrays.fill(tallies, 0);
    int unused = Dense.GROUPS;
    for (int i = union.nextUsedGroup(0); i < Dense.GROUPS; i = union.nextUsedGroup(i + 1)) {
      tally(union.group(i));
      unused--;
    }
    tallies[0] += unused * Dense.GROUP_REGISTERS;
    return estimate();
  }

  private void tally(long group) {
    for (int place = 0; place < Dense.GROUP_REGISTERS; place++) {
      int rank = (int) (group >>> (place * Dense.REGISTER_BITS)) & Dense.REGISTER_MASK;
      tallies[place * RANKS + rank]++;
    }
  }

  private long estimate() {
    double sum = REGISTERS * tau(1 - registersOf(Sketch.TOP_RANK) / REGISTERS);
    for (int rank = Sketch.TOP_RANK - 1; rank > 0; rank--) {
      sum = (sum + registersOf(rank)) / 2;
    }
    sum += REGISTERS * sigma(registersOf(0) / REGISTERS);
    return Math.round(ALPHA * REGISTERS * REGISTERS / sum);
  }

  private int registersOf(int rank) {
    int registers = 0;
    for (int place = 0; place < Dense.GROUP_REGISTERS; place++) {
      registers += tallies[place * RANKS + rank];
    }
    return registers;
  }

  /// x + the sum over k from 1 of x^(2^k) * 2^(k-1), which corrects for empty registers.
  private static double sigma(double x) {
    if (x == 1) {
      return Double.POSITIVE_INFINITY;
    }
    double sum = x;
    double power = x * x;
    for (double weight = 1; sum + power * weight != sum; weight *= 2) {
      sum += power * weight;
      power *= power;
    }
    return sum;
  }

  /// A third of 1 - x - the sum over k from 1 of (1 - x^(2^-k))^2 * 2^-k, which corrects for full
  /// registers.
  private static double tau(double x) {
    if (x == 0) {
      return 0;
    }
    double sum = 1 - x;
    double weight = 0.5;
    for (double root = Math.sqrt(x); ; root = Math.sqrt(root)) {
      double next = sum - (1 - root) * (1 - root) * weight;
      if (next == sum) {
        return sum / 3;
      }
      sum = next;
      weight /= 2;
    }
  }
}
