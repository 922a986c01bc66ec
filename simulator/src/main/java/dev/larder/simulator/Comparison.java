package dev.larder.simulator;

import dev.larder.engine.settings.EvictionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/// A trace's hit ratios at several sizes: under exact LRU, under some policies, and at best.
///
/// @param sizes in entries
public record Comparison(Trace trace, List<Integer> sizes, List<Series> series) {
  /// One cache's hit ratio at each size.
  public record Series(String name, List<Double> hitPercents) {}

  public static Comparison of(Trace trace, List<Integer> sizes, List<EvictionPolicy> policies) {
    var series = new ArrayList<Series>();
    series.add(play("Exact LRU", sizes, size -> Models.exactLru(trace, size)));
    for (EvictionPolicy policy : policies) {
      series.add(play(policy.label(), sizes, size -> Models.larder(trace, size, policy)));
    }
    series.add(play("Optimum", sizes, size -> Models.optimum(trace, size)));
    return new Comparison(trace, sizes, series);
  }

  public String title() {
    return String.format(
        Locale.ROOT, "Hit ratio of %,d requests for %,d keys", trace.length(), trace.keys());
  }

  public String table() {
    var table = new StringBuilder(title()).append("\n\n    Entries");
    series.forEach(each -> table.append("  ").append(each.name));
    for (int row = 0; row < sizes.size(); row++) {
      table.append(String.format(Locale.ROOT, "\n%,11d", sizes.get(row)));
      for (Series each : series) {
        String percent = String.format(Locale.ROOT, "%.1f%%", each.hitPercents.get(row));
        table.repeat(' ', 2 + each.name.length() - percent.length()).append(percent);
      }
    }
    return table.toString();
  }

  private static Series play(String name, List<Integer> sizes, ToDoubleFunction<Integer> misses) {
    return new Series(
        name, sizes.parallelStream().map(size -> 100 - misses.applyAsDouble(size)).toList());
  }
}
