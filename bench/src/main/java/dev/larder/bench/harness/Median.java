package dev.larder.bench.harness;

import java.util.stream.DoubleStream;

/// The middle one of some figures, or the mean of the middle two.
public final class Median {
  private Median() {}

  public static double of(DoubleStream figures) {
    double[] sorted = figures.sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
