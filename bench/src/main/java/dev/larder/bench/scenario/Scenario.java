package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;

/// A group of related figures.
public interface Scenario {
  /// The heading of its table.
  String title();

  /// Whether it starts Larder and its peers.
  default boolean needsServers() {
    return true;
  }

  /// Whether it runs when no scenario is named.
  default boolean isInFullRun() {
    return true;
  }

  /// Measures the rows that the bench wants, and adds them to its report.
  void run(Bench bench);
}
