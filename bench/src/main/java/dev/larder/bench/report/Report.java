package dev.larder.bench.report;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Prints Markdown tables a row at a time, so that a run that is cut short keeps what it measured.
public final class Report {
  private static final String ABSENT = "-";

  private final PrintWriter out;
  private final List<String> peers;
  private @Nullable String pendingTitle;
  private boolean empty = true;

  public Report(PrintWriter out, List<String> peers) {
    this.out = out;
    this.peers = List.copyOf(peers);
  }

  /// Begins a table, which shows only once it has a row.
  public void section(String title) {
    pendingTitle = title;
  }

  public void add(Figure figure) {
    empty = false;
    if (pendingTitle != null) {
      out.printf("%n### %s%n%n", pendingTitle);
      printRow("Figure", "Larder", peers, "Ratio", "Target", "Result");
      out.println("|---|" + "---:|".repeat(peers.size() + 3) + "---|");
      pendingTitle = null;
    }
    Unit unit = figure.unit();
    printRow(
        figure.name().replace("|", "\\|"),
        unit.format(figure.larder()),
        peers.stream()
            .map(peer -> figure.peers().get(peer))
            .map(value -> value == null ? ABSENT : unit.format(value))
            .toList(),
        figure.ratio().stream()
            .mapToObj(ratio -> String.format(Locale.ROOT, "%.2fx", ratio))
            .findAny()
            .orElse(ABSENT),
        figure.target().describe(unit),
        result(figure));
  }

  /// Whether no figure has been added.
  public boolean isEmpty() {
    return empty;
  }

  public void paragraph(String text) {
    out.printf("%n%s%n", text);
    out.flush();
  }

  private static String result(Figure figure) {
    String verdict = figure.meetsTarget().map(met -> met ? "met" : "**missed**").orElse("");
    return figure.remark().isEmpty() ? verdict : (verdict + " (" + figure.remark() + ")").strip();
  }

  private void printRow(
      String name,
      String larder,
      List<String> ofPeers,
      String ratio,
      String target,
      String result) {
    var cells = new ArrayList<>(List.of(name, larder));
    cells.addAll(ofPeers);
    cells.addAll(List.of(ratio, target, result));
    out.println("| " + String.join(" | ", cells) + " |");
    out.flush();
  }
}
