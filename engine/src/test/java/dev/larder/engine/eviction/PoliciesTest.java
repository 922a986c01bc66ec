package dev.larder.engine.eviction;

import static dev.larder.engine.settings.EvictionPolicy.ALLKEYS_LFU;
import static dev.larder.engine.settings.EvictionPolicy.ALLKEYS_LRU;
import static dev.larder.engine.settings.EvictionPolicy.VOLATILE_TTL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.store.LongList;
import dev.larder.store.index.IndexWalker;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/// Which keys each of Redis's policies chooses.
class PoliciesTest {
  @ParameterizedTest
  @EnumSource(names = {"ALLKEYS_LRU", "VOLATILE_LRU"})
  void lruPassesTheTextbookCase(EvictionPolicy policy) {
    assertThat(keptOf(policy, 1, 2, 3, 1, 4)).containsExactlyInAnyOrder("3", "1", "4");
  }

  @ParameterizedTest
  @EnumSource(names = {"ALLKEYS_LFU", "VOLATILE_LFU"})
  void lfuPassesTheTextbookCase(EvictionPolicy policy) {
    assertThat(keptOf(policy, 1, 2, 1, 3, 1, 4)).hasSize(3).contains("1", "4");
    assertThat(keptOf(policy, 1, 1, 1, 2, 3, 4, 5)).containsExactlyInAnyOrder("1", "4", "5");
  }

  @ParameterizedTest
  @CsvSource({"ALLKEYS_LRU, 3, 5", "ALLKEYS_LRU, 50, 64", "VOLATILE_LRU, 50, 64"})
  void lruIsExactWhenItSamplesEveryKey(EvictionPolicy policy, int room, int samples) {
    var model = new ExactLru(room);
    try (var cache = new SmallCache(policy)) {
      cache.larder.settings.samples = samples;
      for (int key : Traces.zipf(room * 10, 2_000)) {
        assertThat(cache.request(key, room)).isEqualTo(model.request(key));
      }
    }
  }

  @Test
  void lruIsCloseToExactWithTheDefaultSamples() {
    int[] trace = Traces.recent(500, 15_000);
    try (var cache = new SmallCache(ALLKEYS_LRU)) {
      assertThat(cache.missPercent(trace, 600))
          .isCloseTo(new ExactLru(600).missPercent(trace), within(0.5));
    }
  }

  @Test
  void lfuKeepsPopularKeysThroughAScanUntilTheyHaveRested() {
    try (var cache = new SmallCache(ALLKEYS_LFU)) {
      for (int round = 0; round < 3; round++) {
        cache.fill("hot", 20, "");
      }
      cache.fill("cold", 200, "");
      cache.freezeLimit();
      cache.fill("scan", 600, "");
      assertThat(cache.keys("hot*")).hasSize(20);

      cache.larder.advance(Duration.ofMinutes(5).toMillis());
      cache.fill("later", 600, "");
      assertThat(cache.keys("hot*")).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 255, 255", "10, 15, 25", "100, 7, 13"})
  void theLogFactorSlowsTheRiseOfFrequency(int factor, int least, int most) {
    try (var cache = new SmallCache(ALLKEYS_LFU)) {
      cache.larder.settings.lfuLogFactor = factor;
      cache.run("SET k v");
      cache.run("TOUCH" + " k".repeat(1_000));
      var entries = new LongList();
      cache.larder.engine.keyspace().database(0).walker().collect(IndexWalker.START, entries);
      assertThat(Entry.heat(entries.get(0))).isBetween(least, most);
    }
  }

  @Test
  void volatileTtlEvictsTheKeysThatExpireSoonest() {
    try (var cache = new SmallCache(VOLATILE_TTL)) {
      cache.fill("late", 300, "EX 2000");
      cache.fill("soon", 300, "EX 1000");
      cache.freezeLimit();
      cache.fill("new", 150, "EX 3000");
      assertThat(cache.keys("late*")).hasSize(300);
      assertThat(cache.keys("soon*")).hasSizeLessThan(160);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ALLKEYS_RANDOM", "VOLATILE_RANDOM"})
  void randomTakesOldAndNewKeysAlike(EvictionPolicy policy) {
    try (var cache = new SmallCache(policy)) {
      cache.fill("old", 500, "EX 1000");
      cache.fill("new", 500, "EX 1000");
      cache.limitTo(cache.larder.usedBytes() / 2);
      cache.larder.settle();
      assertThat(cache.keys("old*")).hasSizeBetween(200, 290);
      assertThat(cache.keys("new*")).hasSizeBetween(200, 290);
    }
  }

  private static List<String> keptOf(EvictionPolicy policy, int... trace) {
    try (var cache = new SmallCache(policy)) {
      for (int key : trace) {
        cache.request(key, 3);
      }
      return cache.keys("*");
    }
  }
}
