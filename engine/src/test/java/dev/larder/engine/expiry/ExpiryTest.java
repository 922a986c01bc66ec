package dev.larder.engine.expiry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestEngine;
import dev.larder.engine.settings.ExpireStrategy;
import java.util.HashMap;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpiryTest {
  @ParameterizedTest
  @EnumSource
  void aKeyLivesThroughItsDeadlineAndNoLonger(ExpireStrategy strategy) {
    try (var larder = new TestEngine()) {
      larder.settings.expireStrategy = strategy;
      larder.run("SET lease held PX 100");
      larder.advance(100);
      larder.settle();
      assertThat(larder.run("GET lease")).isEqualTo("\"held\"");
      larder.advance(1);
      assertThat(larder.run("KEYS *")).isEqualTo("*[]");
      assertThat(larder.run("SCAN 0")).isEqualTo("*[\"0\", *[]]");
      assertThat(larder.run("GET lease")).isEqualTo("$nil");
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void timelyReclaimsExactlyTheKeysThatAModelSaysAreDue(long seed) {
    var random = new SplittableRandom(seed);
    var deadlines = new HashMap<String, Long>();
    try (var larder = new TestEngine(seed)) {
      for (int round = 0; round < 100; round++) {
        for (int i = 0; i < 60; i++) {
          String key = "k" + random.nextInt(3_000);
          long lifetime = random.nextLong(1, 2L << random.nextInt(20));
          if (i % 7 == 0) {
            larder.run("PERSIST " + key);
            deadlines.replace(key, Long.MAX_VALUE);
          } else {
            larder.run("SET " + key + " v PX " + lifetime);
            deadlines.put(key, larder.clock.millis() + lifetime);
          }
        }
        larder.advance(random.nextLong(1L << random.nextInt(18)));
        larder.settle();
        deadlines.values().removeIf(deadline -> deadline < larder.clock.millis());
        assertThat(larder.reply("DBSIZE").asLong()).isEqualTo(deadlines.size());
      }
    }
  }

  @Test
  void timelyWakesAtTheNextDeadlineAndReportsItsLag() {
    try (var larder = new TestEngine()) {
      larder.run("SELECT 9");
      larder.run("SET k v PX 30");
      assertThat(larder.engine.upkeep()).isEqualTo(31);
      larder.advance(36);
      larder.settle();
      assertThat(larder.engine.keyspace().stats().longestExpiryLagMillis()).isEqualTo(5);
      assertThat(larder.engine.upkeep()).isEqualTo(100);
    }
  }

  @Test
  void sampledKeepsGoingOnlyWhileManyHaveExpired() {
    try (var larder = new TestEngine()) {
      larder.settings.expireStrategy = ExpireStrategy.SAMPLED;
      IntStream.range(0, 3_000)
          .forEach(i -> larder.run("SET k" + i + " v PX " + (i < 100 ? 10 : 5_000)));
      larder.advance(100);
      larder.settle();
      assertThat(larder.reply("DBSIZE").asLong()).isGreaterThan(2_980);
      larder.advance(5_000);
      larder.settle();
      assertThat(larder.run("DBSIZE")).isEqualTo(":0");
    }
  }

  @Test
  void lazyReclaimsOnlyWhenTouchedOrShortOfMemory() {
    try (var larder = new TestEngine()) {
      larder.settings.expireStrategy = ExpireStrategy.LAZY;
      larder.run("MSETEX 3 a 1 b 1 c 1 PX 1");
      larder.advance(10_000);
      larder.settle();
      larder.run("GET a");
      assertThat(larder.run("DBSIZE")).isEqualTo(":2");
      larder.settings.maxMemoryBytes = larder.usedBytes() - 1;
      assertThat(larder.run("SET d 1")).isEqualTo("+OK");
      assertThat(larder.run("DBSIZE")).isEqualTo(":1");
    }
  }
}
