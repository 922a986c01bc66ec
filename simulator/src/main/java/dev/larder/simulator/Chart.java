package dev.larder.simulator;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/// Draws a [Comparison] as SVG, with sizes on a logarithmic axis. No text of the trace's is in it.
public final class Chart {
  private static final int LEFT = 64;
  private static final int RIGHT = 620;
  private static final int TOP = 64;
  private static final int BOTTOM = 404;

  private static final List<String> COLOURS = List.of("#2563eb", "#d97706", "#059669", "#c026d3");

  private final Comparison comparison;
  private final StringBuilder svg = new StringBuilder();

  private Chart(Comparison comparison) {
    this.comparison = comparison;
  }

  public static String of(Comparison comparison) {
    var chart = new Chart(comparison);
    chart.add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 820 470' font-family='sans-serif'"
            + " font-size='13' fill='#374151'>");
    chart.add("<rect width='820' height='470' fill='white'/>");
    chart.add(
        "<text x='%d' y='36' font-size='17' font-weight='bold'>%s</text>",
        LEFT, comparison.title());
    chart.drawAxes();
    IntStream.range(0, comparison.series().size()).forEach(chart::drawSeries);
    chart.add("</svg>");
    return chart.svg.toString();
  }

  private void drawAxes() {
    for (int percent = 0; percent <= 100; percent += 20) {
      add("<path d='M%d %.1fH%d' stroke='#e5e7eb'/>", LEFT, y(percent), RIGHT);
      add(
          "<text x='%d' y='%.1f' text-anchor='end'>%d%%</text>",
          LEFT - 10, y(percent) + 4, percent);
    }
    for (int size : comparison.sizes()) {
      add("<text x='%.1f' y='%d' text-anchor='middle'>%,d</text>", x(size), BOTTOM + 22, size);
    }
    add("<text x='%d' y='%d' text-anchor='middle'>Entries</text>", (LEFT + RIGHT) / 2, BOTTOM + 48);
  }

  /// The first and the last are the ideal caches.
  private void drawSeries(int number) {
    Comparison.Series series = comparison.series().get(number);
    String stroke =
        number == 0 || number == comparison.series().size() - 1
            ? "stroke='#6b7280' stroke-dasharray='%s'".formatted(number == 0 ? "2 4" : "8 4")
            : "stroke='" + COLOURS.get((number - 1) % COLOURS.size()) + "'";
    var points = new StringJoiner(" ");
    for (int i = 0; i < comparison.sizes().size(); i++) {
      double x = x(comparison.sizes().get(i));
      double y = y(series.hitPercents().get(i));
      points.add(String.format(Locale.ROOT, "%.1f,%.1f", x, y));
      add("<circle cx='%.1f' cy='%.1f' r='1.5' stroke-width='3' %s/>", x, y, stroke);
    }
    add("<polyline points='%s' fill='none' stroke-width='2' %s/>", points, stroke);
    int legendY = TOP + 24 * number;
    add("<path d='M%d %dh28' stroke-width='2' %s/>", RIGHT + 28, legendY, stroke);
    add("<text x='%d' y='%d'>%s</text>", RIGHT + 64, legendY + 4, series.name());
  }

  private double x(int size) {
    double least = comparison.sizes().getFirst();
    double span = Math.log(comparison.sizes().getLast() / least);
    return LEFT + (RIGHT - LEFT) * (span == 0 ? 0.5 : Math.log(size / least) / span);
  }

  private static double y(double percent) {
    return BOTTOM - (BOTTOM - TOP) * percent / 100;
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void add(String element, Object... values) {
    svg.append(String.format(Locale.ROOT, element, values)).append('\n');
  }
}
