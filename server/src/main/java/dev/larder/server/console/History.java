package dev.larder.server.console;

import dev.larder.engine.Engine;
import dev.larder.engine.keyspace.KeyspaceStats;
import dev.larder.engine.stats.RecentDurations;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/// The figures of the last quarter of an hour, a point to a second, so that a page that has just
/// been opened can show what led up to now. Guarded by the engine lock.
final class History {
  private static final int POINTS = 900;

  /// Counts are per second, and latencies in microseconds or null.
  record Point(
      long millis,
      long requests,
      long hits,
      long misses,
      long evicted,
      long expired,
      long usedBytes,
      long maxBytes,
      @Nullable Double p50,
      @Nullable Double p99) {}

  private record Counters(
      long millis, long requests, long hits, long misses, long evicted, long expired) {}

  private final Engine engine;
  private final RecentDurations durations;
  private final Deque<Point> points = new ArrayDeque<>();
  private @Nullable Counters last;

  History(Engine engine) {
    this.engine = engine;
    durations = new RecentDurations(engine.stats());
  }

  void record() {
    KeyspaceStats stats = engine.keyspace().stats();
    var now =
        new Counters(
            System.currentTimeMillis(),
            engine.stats().calls(),
            stats.hits(),
            stats.misses(),
            stats.evicted(),
            stats.expired());
    durations.look();
    if (last != null && now.millis > last.millis) {
      add(last, now);
    }
    last = now;
  }

  List<Point> after(long millis) {
    return points.stream().filter(point -> point.millis > millis).toList();
  }

  private void add(Counters before, Counters now) {
    // A counter falls when the statistics are reset.
    ToLongFunction<ToLongFunction<Counters>> rate =
        counter ->
            Math.round(
                1000.0
                    * (double) Math.max(0, counter.applyAsLong(now) - counter.applyAsLong(before))
                    / (double) (now.millis - before.millis));
    points.addLast(
        new Point(
            now.millis,
            rate.applyAsLong(Counters::requests),
            rate.applyAsLong(Counters::hits),
            rate.applyAsLong(Counters::misses),
            rate.applyAsLong(Counters::evicted),
            rate.applyAsLong(Counters::expired),
            engine.keyspace().allocator().usedBytes(),
            engine.settings().maxMemoryBytes,
            latency(50),
            latency(99)));
    if (points.size() > POINTS) {
      points.removeFirst();
    }
  }

  private @Nullable Double latency(double percent) {
    double micros = durations.percentile(percent);
    return Double.isNaN(micros) ? null : micros;
  }
}
