package dev.larder.bench.harness;

import java.time.Duration;

/// How long and how large a run is.
///
/// @param patience how long a server gets for work that it does unasked
/// @param soak how long the scenario of that name lasts
/// @param scale multiplies the numbers of keys
/// @param byCpuTime whether a rate is per second of the server's CPU time, not of the clock
public record Effort(
    Duration warmUp,
    Duration round,
    int rounds,
    Duration patience,
    Duration soak,
    double scale,
    boolean byCpuTime) {

  /// For a scenario of hundreds of rows: half the rounds, each a tenth as long.
  public Effort inShortTurns() {
    return new Effort(
        warmUp, round.dividedBy(10), Math.ceilDiv(rounds, 2), patience, soak, scale, byCpuTime);
  }

  public long scaled(long count) {
    return Math.max(1, Math.round(count * scale));
  }
}
