package dev.larder.engine.stats;

import dev.larder.engine.command.CommandFlag;

/// The durations of the commands that ran between two looks, without those that watch the server.
public final class RecentDurations {
  private final CommandStats stats;
  private final Histogram recent = new Histogram();
  private final Histogram earlier = new Histogram();

  public RecentDurations(CommandStats stats) {
    this.stats = stats;
  }

  /// Starts the next period, and makes the one that this ends the one to ask about.
  public void look() {
    recent.clear();
    for (Tally tally : stats.settled().values()) {
      if (!tally.command.is(CommandFlag.ADMIN) && !tally.command.name().equals("info")) {
        recent.addAll(tally.durations);
      }
    }
    recent.keepGrowthSince(earlier);
  }

  /// In microseconds, or NaN if no command ran.
  public double percentile(double percent) {
    return recent.count() == 0 ? Double.NaN : (double) recent.percentile(percent) / 1000;
  }
}
