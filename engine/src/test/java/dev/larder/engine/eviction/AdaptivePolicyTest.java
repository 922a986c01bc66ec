package dev.larder.engine.eviction;

import static dev.larder.engine.settings.EvictionPolicy.ALLKEYS_ADAPTIVE;
import static dev.larder.engine.settings.EvictionPolicy.ALLKEYS_LRU;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.store.Allocator;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AdaptivePolicyTest {
  private static final int ROOM = 200;

  @ParameterizedTest
  @EnumSource(names = {"ALLKEYS_ADAPTIVE", "VOLATILE_ADAPTIVE"})
  void missesLessThanLruWhenSomeKeysArePopular(EvictionPolicy policy) {
    int[] trace = Traces.zipf(20_000, 10_000);
    try (var cache = new SmallCache(policy)) {
      assertThat(cache.missPercent(trace, ROOM))
          .isLessThan(new ExactLru(ROOM).missPercent(trace) - 5);
    }
  }

  @Test
  void keepsPartOfALoopThatLruMissesEntirely() {
    try (var cache = new SmallCache(ALLKEYS_ADAPTIVE)) {
      // No policy can miss less than 52.5% here.
      assertThat(cache.missPercent(Traces.loop(2 * ROOM, 8_000), ROOM)).isLessThan(60);
    }
  }

  @Test
  void goesBackToRecencyWhenALoopEnds() {
    int[] trace = Traces.recent(ROOM, 22_000);
    // Some three half-lives of what it has learned, each about 2,000 misses in a cache this small.
    int[] settling = Arrays.copyOf(trace, 14_000);
    int[] judged = Arrays.copyOfRange(trace, 14_000, trace.length);
    var lru = new ExactLru(ROOM);
    lru.missPercent(settling);
    try (var cache = new SmallCache(ALLKEYS_ADAPTIVE)) {
      cache.missPercent(Traces.loop(2 * ROOM, 4_000), ROOM);
      cache.missPercent(settling, ROOM);
      assertThat(cache.missPercent(judged, ROOM)).isLessThan(lru.missPercent(judged) + 0.5);
    }
  }

  @Test
  void itsGhostsCountAsUsedMemoryOnlyWhileTheyAreNeeded() {
    try (var cache = new SmallCache(ALLKEYS_ADAPTIVE)) {
      long empty = cache.larder.usedBytes();
      cache.fill("k", 1_024, "");
      long data = cache.larder.usedBytes();
      cache.freezeLimit();
      assertThat(cache.larder.usedBytes() - data).isEqualTo(4 * 1_024);
      cache.use(ALLKEYS_LRU);
      assertThat(cache.larder.usedBytes()).isEqualTo(data);

      cache.use(ALLKEYS_ADAPTIVE);
      cache.run("FLUSHALL");
      cache.larder.settle();
      assertThat(cache.larder.usedBytes()).isEqualTo(empty);
    }
  }

  @Test
  void evictsEvenWhenTheSystemHasNoMemoryForGhosts() {
    try (var cache = new SmallCache(ALLKEYS_ADAPTIVE)) {
      cache.fill("k", 500, "");
      long limit = cache.larder.usedBytes() / 2;
      cache.larder.engine.keyspace().allocator().refuseBeyond(cache.larder.usedBytes());
      cache.limitTo(limit);
      cache.larder.engine.upkeep();
      assertThat(cache.larder.usedBytes()).isLessThanOrEqualTo(limit);
    }
  }

  @Test
  void aBucketOfGhostsForgetsItsOldest() {
    try (var allocator = new Allocator();
        var ghosts = new Ghosts(allocator)) {
      ghosts.fitTo(2);
      for (int key = 1; key <= 5; key++) {
        ghosts.add(key << 8, key % 4);
      }
      assertThat(IntStream.of(1, 3, 3, 2, 5, 4).map(key -> ghosts.remove(key << 8)))
          .containsExactly(Ghosts.UNKNOWN, 3, Ghosts.UNKNOWN, 2, 1, 0);
    }
  }

  @Test
  void ageBandsMeetWithoutGaps() {
    assertThat(AgeBands.start(0)).isZero();
    for (int band = 0; band < AgeBands.COUNT; band++) {
      long end = AgeBands.start(band) + AgeBands.width(band);
      assertThat(AgeBands.start(band + 1)).isEqualTo(end);
      assertThat(AgeBands.of(AgeBands.start(band))).isEqualTo(band);
      assertThat(AgeBands.of(end - 1)).isEqualTo(band);
    }
  }
}
