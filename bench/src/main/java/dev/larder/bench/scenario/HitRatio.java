package dev.larder.bench.scenario;

import static dev.larder.engine.settings.EvictionPolicy.ALLKEYS_ADAPTIVE;
import static dev.larder.engine.settings.EvictionPolicy.ALLKEYS_LFU;
import static dev.larder.engine.settings.EvictionPolicy.ALLKEYS_LRU;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Report;
import dev.larder.bench.report.Unit;
import dev.larder.simulator.Models;
import dev.larder.simulator.Trace;
import dev.larder.simulator.TraceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/// The engine's misses on traces that the user names, between those of exact LRU and the optimum.
final class HitRatio implements Scenario {
  private static final List<Integer> PERCENTS_OF_KEYS = List.of(5, 20);

  /// Each column is a share of the requests that miss, in percent.
  private record Row(
      String trace,
      int entries,
      double exactLru,
      double lru,
      double lfu,
      double adaptive,
      double optimum) {
    static final String HEADER =
        "| Trace | Entries | Exact LRU | allkeys-lru | allkeys-lfu | allkeys-adaptive | Optimum |"
            + " Gap closed |\n"
            + "|---|"
            + "---:|".repeat(7);

    static Row measure(Trace trace, int entries) {
      return new Row(
          trace.name(),
          entries,
          Models.exactLru(trace, entries),
          Models.larder(trace, entries, ALLKEYS_LRU),
          Models.larder(trace, entries, ALLKEYS_LFU),
          Models.larder(trace, entries, ALLKEYS_ADAPTIVE),
          Models.optimum(trace, entries));
    }

    boolean hasGap() {
      return exactLru > optimum;
    }

    double gapClosedPercent() {
      return 100 * (exactLru - adaptive) / (exactLru - optimum);
    }

    String line() {
      return String.format(
          Locale.ROOT,
          "| %s | %,d | %.1f | %.1f | %.1f | %.1f | %.1f | %s |",
          trace,
          entries,
          exactLru,
          lru,
          lfu,
          adaptive,
          optimum,
          hasGap() ? Math.round(gapClosedPercent()) + "%" : "-");
    }
  }

  @Override
  public String title() {
    return "The adaptive policy beside exact LRU";
  }

  @Override
  public boolean needsServers() {
    return false;
  }

  @Override
  public void run(Bench bench) {
    if (bench.traces().isEmpty()) {
      bench.report().paragraph("To measure hit ratios, name each trace with --trace FILE.");
      return;
    }
    List<Trace> traces = bench.traces().stream().map(TraceFile::read).toList();
    var rows = new ArrayList<Row>();
    for (Trace trace : traces) {
      for (int percent : bench.wants(trace.name()) ? PERCENTS_OF_KEYS : List.<Integer>of()) {
        rows.add(Row.measure(trace, trace.entriesFor(percent)));
      }
    }
    if (!rows.isEmpty()) {
      report(rows, bench.report());
    }
  }

  private static void report(List<Row> rows, Report report) {
    report.paragraph("### Misses in percent, with room for 5% and 20% of a trace's keys");
    report.paragraph(
        rows.stream().map(Row::line).collect(Collectors.joining("\n", Row.HEADER + "\n", "")));
    rows.stream()
        .filter(Row::hasGap)
        .mapToDouble(Row::gapClosedPercent)
        .average()
        .ifPresent(
            mean -> report.add(Figure.alone("Mean gap closed", Unit.PERCENT_GAINED, 40, mean)));
    double worst =
        rows.stream().mapToDouble(row -> row.adaptive - row.exactLru).max().orElseThrow();
    report.add(Figure.alone("Misses over exact LRU's, at worst", Unit.POINTS, 0.5, worst));
  }
}
