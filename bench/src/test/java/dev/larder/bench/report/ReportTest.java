package dev.larder.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final StringWriter text = new StringWriter();
  private final Report report = new Report(new PrintWriter(text), List.of("A", "B"));

  @Test
  void judgesEachFigureByTheBetterPeer() {
    var peers = Map.of("A", 1000.0, "B", 2000.0);
    report.section("Unused");
    report.section("Figures");
    report.add(
        new Figure("Rate", Unit.REQUESTS_PER_SECOND, new Target.Ratio(2.5), 4000, peers, ""));
    report.add(new Figure("Size", Unit.BYTES, new Target.Ratio(0.5), 500, peers, "small"));
    report.add(new Figure("Wait", Unit.MILLISECONDS, new Target.Absolute(10), 10.5, peers, ""));
    assertThat(text.toString())
        .isEqualToNormalizingNewlines(
            """

            ### Figures

            | Figure | Larder | A | B | Ratio | Target | Result |
            |---|---:|---:|---:|---:|---:|---|
            | Rate | 4,000/s | 1,000/s | 2,000/s | 2.00x | ≥ 2.5x | **missed** |
            | Size | 500 B | 1,000 B | 2,000 B | 0.50x | ≤ 0.5x | met (small) |
            | Wait | 10.5 ms | 1,000 ms | 2,000 ms | 0.01x | ≤ 10 ms | **missed** |
            """);
  }

  @Test
  void givesNoVerdictOnARatioWithoutAPeerToDivideBy() {
    report.add(new Figure("a|b", Unit.KEYS, new Target.Ratio(1), 3, Map.of(), ""));
    report.add(new Figure("Left", Unit.KEYS, new Target.Ratio(1), 3, Map.of("B", 0.0), ""));
    assertThat(text.toString().lines())
        .containsExactly(
            "| a\\|b | 3 | - | - | - | ≤ 1x |  |", "| Left | 3 | - | 0 | - | ≤ 1x |  |");
  }
}
