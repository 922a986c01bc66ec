package dev.larder.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SamplesTest {
  private static final Contender LARDER = Contender.larder(Path.of("larder"));
  private static final Contender SLOW = Contender.peer("Slow", Path.of("slow"));
  private static final Contender FAST = Contender.peer("Fast", Path.of("fast"));

  @Test
  void eachRoundBeginsWithTheNextContender() {
    var order = new ArrayList<Contender>();
    Samples.interleaved(List.of(LARDER, SLOW, FAST), 3, order::add);
    assertThat(order).containsExactly(LARDER, SLOW, FAST, SLOW, FAST, LARDER, FAST, LARDER, SLOW);
  }

  @Test
  void aFigureHoldsEachContendersMedian() {
    var results =
        Map.of(
            LARDER, List.of(900.0, 1.0, 30.0, 50.0).iterator(),
            FAST, List.of(20.0, 20.0, 700.0, 2.0).iterator());
    Figure figure =
        Samples.interleaved(List.of(FAST, LARDER), 4, contender -> results.get(contender).next())
            .figure("GET", Unit.REQUESTS_PER_SECOND, new Target.None(), value -> value);
    assertThat(figure.larder()).isEqualTo(40);
    assertThat(figure.peers()).isEqualTo(Map.of("Fast", 20.0));
  }
}
