package dev.larder.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScoredListTest {
  private record Row(double score, long item) {}

  @ParameterizedTest(name = "{0} items")
  @ValueSource(ints = {0, 1, 12, 13, 64, 65, 5_000})
  void sortsByScoreAndLeavesTiesAsAdded(int size) {
    var random = new SplittableRandom(size);
    var list = new ScoredList();
    var model = new ArrayList<Row>();
    for (int item = 0; item < size; item++) {
      double score = random.nextInt(10) == 0 ? Double.NaN : random.nextInt(-9, 9) / 2.0;
      list.add(score, item);
      model.add(new Row(score, item));
    }
    list.removeUnscored();
    list.sort(ScoredList.TieOrder.AS_ADDED);

    model.removeIf(row -> Double.isNaN(row.score));
    model.sort(Comparator.comparingDouble(Row::score));
    assertThat(IntStream.range(0, list.size()).mapToObj(i -> new Row(list.score(i), list.item(i))))
        .isEqualTo(model);
  }
}
