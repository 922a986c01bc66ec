package dev.larder.engine.stats;

import dev.larder.engine.settings.EngineSettings;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.TreeMap;

/// The times at which something held the server for `latency-monitor-threshold` or longer, by
/// event.
public final class Stalls {
  private static final int MOST_SAMPLES = 160;

  /// The longest stall within one second.
  record Sample(long unixSeconds, long millis) {}

  /// One event's latest samples, and its longest ever.
  static final class History {
    final Deque<Sample> samples = new ArrayDeque<>();
    long longestMillis;

    private void add(long unixSeconds, long millis) {
      boolean sameSecond = !samples.isEmpty() && samples.getLast().unixSeconds == unixSeconds;
      long earlier = sameSecond ? samples.removeLast().millis : 0;
      samples.addLast(new Sample(unixSeconds, Math.max(earlier, millis)));
      if (samples.size() > MOST_SAMPLES) {
        samples.removeFirst();
      }
      longestMillis = Math.max(longestMillis, millis);
    }
  }

  final Map<String, History> byEvent = new TreeMap<>();

  private final EngineSettings settings;
  private final InstantSource clock;

  public Stalls(EngineSettings settings, InstantSource clock) {
    this.settings = settings;
    this.clock = clock;
  }

  public boolean isWatching() {
    return settings.latencyThresholdMillis > 0;
  }

  /// Records an event, such as `command`, if it took long enough.
  public void offer(String event, long nanos) {
    long millis = nanos / 1_000_000;
    if (isWatching() && millis >= settings.latencyThresholdMillis) {
      byEvent.computeIfAbsent(event, _ -> new History()).add(clock.millis() / 1000, millis);
    }
  }
}
