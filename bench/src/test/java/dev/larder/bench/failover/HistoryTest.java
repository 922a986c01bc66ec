package dev.larder.bench.failover;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

class HistoryTest {
  @Test
  void countsOnlyWritesThatWereSentAfterASuccessorsFirstAcknowledgement() {
    var history = new History();
    history.add(new History.Write(1, "old", 10, 11));
    history.add(new History.Write(2, "new", 20, 22));
    history.add(new History.Write(3, "old", 21, 30));
    assertThat(history.countUsurped()).isZero();
    history.add(new History.Write(4, "old", 23, 31));
    assertThat(history.countUsurped()).isOne();
    assertThat(history.countMissingFrom(Set.of(1L, 2L, 9L))).isEqualTo(2);
  }
}
