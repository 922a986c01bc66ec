package dev.larder.engine.keyspace;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RecencyTest {
  @Test
  void aTickLeadsBackToItsTimeAfterDaysOfHistory() {
    var recency = new Recency();
    int seconds = 300_000;
    long[] ticks = new long[seconds];
    for (int second = 0; second < seconds; second++) {
      recency.observe(second * 1_000L);
      ticks[second] = recency.now();
    }
    for (int age = 0; age < seconds; age += 1 + age / 10) {
      long idle = recency.second() - recency.secondOf(ticks[seconds - 1 - age]);
      assertThat(idle).isBetween((long) age, age + age * 4L / 100);
    }
  }
}
