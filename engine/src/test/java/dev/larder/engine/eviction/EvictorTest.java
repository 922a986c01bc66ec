package dev.larder.engine.eviction;

import static dev.larder.engine.eviction.SmallCache.OK;
import static dev.larder.engine.eviction.SmallCache.OOM;
import static dev.larder.engine.eviction.SmallCache.VALUE;
import static dev.larder.engine.settings.EvictionPolicy.ALLKEYS_LFU;
import static dev.larder.engine.settings.EvictionPolicy.ALLKEYS_LRU;
import static dev.larder.engine.settings.EvictionPolicy.NOEVICTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;
import static org.junit.jupiter.params.provider.EnumSource.Mode.MATCH_ALL;

import dev.larder.engine.keyspace.Database;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.engine.settings.ExpireStrategy;
import dev.larder.store.Allocator;
import dev.larder.store.Glob;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.index.IndexWalker;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What holds whichever keys a policy chooses.
class EvictorTest {
  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "NOEVICTION")
  void staysWithinTheLimitAndAKeyJustWrittenCanBeReadBack(EvictionPolicy policy) {
    try (var cache = new SmallCache(policy)) {
      // By frequency or by deadline, each new key below is the worst.
      cache.fill("old", 20, "EX 9000");
      cache.fill("old", 20, "EX 9000");
      cache.freezeLimit();
      for (int i = 0; i < 100; i++) {
        assertThat(cache.run("SET new" + i + " " + VALUE + " EX " + (1000 - i))).isEqualTo(OK);
        assertThat(cache.larder.reply("GET new" + i).asText()).isEqualTo(VALUE);
        assertThat(cache.larder.usedBytes())
            .isLessThanOrEqualTo(cache.larder.settings.maxMemoryBytes);
      }
      assertThat(cache.keys("*")).hasSizeBetween(18, 20);
      assertThat(cache.evicted()).isEqualTo(120 - cache.keys("*").size());
    }
  }

  @Test
  void allKeysOfTheLastWriteCanBeReadBackEvenIfTheyDoNotFit() {
    try (var cache = new SmallCache(ALLKEYS_LRU)) {
      cache.fill("old", 10, "");
      cache.freezeLimit();
      cache.run(manyKeys(30));
      assertThat(cache.keys("*")).hasSize(30).allMatch(key -> key.startsWith("many"));
      assertThat(cache.run("SET next v")).isEqualTo(OK);
      assertThat(cache.keys("*")).contains("next").hasSizeLessThan(12);
    }
  }

  @Test
  void aHugeWriteDoesNotKeepMemoryOverTheLimit() {
    try (var cache = new SmallCache(ALLKEYS_LRU)) {
      cache.limitTo(1 << 20);
      cache.run(manyKeys(10_000));
      cache.larder.settle();
      assertThat(cache.larder.usedBytes()).isLessThanOrEqualTo(1 << 20);
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "NOEVICTION")
  void pinnedKeysStayEvenWhenNothingElseIsLeft(EvictionPolicy policy) {
    try (var cache = new SmallCache(policy)) {
      cache.fill("larder:pin:", 100, "EX 100");
      cache.fill("k", 5, "EX 1000");
      cache.freezeLimit();
      cache.fill("new", 50, "EX 1000");
      cache.limitTo(1);
      assertThat(cache.run("SET refused v")).isEqualTo(OOM);
      assertThat(cache.keys("*")).hasSize(100).allMatch(key -> key.startsWith("larder:pin:"));
    }
  }

  @Test
  void pinningProtectsKeysThatWereAboutToGo() {
    try (var cache = new SmallCache(ALLKEYS_LRU)) {
      cache.fill("old", 100, "");
      cache.freezeLimit();
      cache.fill("new", 20, "");
      List<String> old = cache.keys("old*");
      cache.larder.settings.pinnedKeys = List.of(new Glob("o?d*"));
      cache.fill("newer", 100, "");
      assertThat(cache.keys("old*")).hasSameElementsAs(old);
    }
  }

  @Test
  void manyPinnedKeysDoNotBlurTheChoiceAmongTheRest() {
    try (var cache = new SmallCache(ALLKEYS_LRU)) {
      cache.fill("larder:pin:", 2_000, "");
      cache.fill("old", 100, "");
      cache.fill("recent", 100, "");
      cache.freezeLimit();
      cache.fill("new", 60, "");
      assertThat(cache.keys("recent*")).hasSize(100);
    }
  }

  @ParameterizedTest
  @EnumSource
  void expiredKeysGoBeforeLiveOnes(EvictionPolicy policy) {
    try (var cache = new SmallCache(policy)) {
      cache.larder.settings.expireStrategy = ExpireStrategy.LAZY;
      cache.fill("live", 100, "EX 1000");
      cache.run("SELECT 7");
      cache.fill("dead", 100, "PX 10");
      cache.run("SELECT 0");
      cache.freezeLimit();
      cache.larder.advance(11);
      cache.fill("new", 80, "EX 1000");
      assertThat(cache.keys("*")).hasSize(180);
      assertThat(cache.evicted()).isZero();
    }
  }

  @Test
  void flushedKeysGoBeforeLiveOnes() {
    try (var cache = new SmallCache(ALLKEYS_LRU)) {
      cache.fill("live", 100, "");
      cache.run("SELECT 1");
      cache.fill("flushed", 100, "");
      cache.freezeLimit();
      cache.run("FLUSHDB ASYNC");
      cache.fill("new", 80, "");
      assertThat(cache.evicted()).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource(mode = MATCH_ALL, names = "VOLATILE.*")
  void volatilePoliciesFindEveryOneOfAFewKeysWithADeadline(EvictionPolicy policy) {
    try (var cache = new SmallCache(policy)) {
      cache.run(manyKeys(5_000));
      cache.run("HSETEX hash EX 10 FIELDS 1 field value");
      cache.fill("timed", 5, "EX 1000");
      cache.freezeLimit();
      cache.fill("newer", 50, "EX 1000");
      cache.limitTo(1);
      assertThat(cache.run("SET refused v")).isEqualTo(OOM);
      assertThat(cache.evicted()).isEqualTo(55);
      assertThat(cache.run("DBSIZE")).isEqualTo(":5001");
    }
  }

  @Test
  void aVolatilePolicyReadsNoKeyThatHasNoDeadline() {
    try (var cache = new SmallCache(EvictionPolicy.VOLATILE_LRU)) {
      cache.run(manyKeys(5_000));
      var entries = new LongList();
      Database database = cache.larder.engine.keyspace().database(0);
      database.walker().scan(IndexWalker.START, Long.MAX_VALUE, entries);
      cache.fill("timed", 5, "EX 1000");
      cache.limitTo(1);

      // Checked mode throws at any access to a concealed block.
      long bytes = Allocator.blockBytes(Entry.bytes(entries.get(0)));
      IntStream.range(0, entries.size()).forEach(i -> Memory.conceal(entries.get(i), bytes));
      String reply = cache.run("SET refused v");
      IntStream.range(0, entries.size()).forEach(i -> Memory.expose(entries.get(i), bytes));
      assertThat(reply).isEqualTo(OOM);
      assertThat(cache.evicted()).isEqualTo(5);
    }
  }

  @ParameterizedTest
  @EnumSource(mode = MATCH_ALL, names = "VOLATILE.*")
  void aKeyThatLosesItsDeadlineIsNoLongerEvicted(EvictionPolicy policy) {
    try (var cache = new SmallCache(policy)) {
      cache.fill("k", 50, "EX 1000");
      cache.freezeLimit();
      cache.fill("new", 10, "EX 1000");
      List<String> keys = cache.keys("*");
      keys.forEach(key -> cache.run("PERSIST " + key));
      cache.limitTo(1);
      assertThat(cache.run("SET refused v")).isEqualTo(OOM);
      assertThat(cache.keys("*")).hasSameElementsAs(keys);
    }
  }

  @ParameterizedTest
  @EnumSource(mode = MATCH_ALL, names = "VOLATILE.*|NOEVICTION")
  void withNothingToEvictWritesAreRefusedWhileReadsAndDeletesGoOn(EvictionPolicy policy) {
    try (var cache = new SmallCache(policy)) {
      cache.fill("k", 20, "");
      cache.limitTo(cache.larder.usedBytes() - 1);
      assertThat(cache.run("SET new v")).isEqualTo(OOM);
      assertThat(cache.run("APPEND k1 v")).isEqualTo(OOM);
      assertThat(cache.larder.reply("GET k1").asText()).isEqualTo(VALUE);
      assertThat(cache.run("DEL k1")).isEqualTo(":1");
      assertThat(cache.run("SET new v")).isEqualTo(OK);
      assertThat(cache.evicted()).isZero();
    }
  }

  @Test
  void aLowerLimitIsReachedInSlicesWhileWritesGoOn() {
    try (var cache = new SmallCache(ALLKEYS_LRU)) {
      cache.fill("k", 4_000, "");
      cache.limitTo(50_000);
      cache.fill("new", 100, "");
      assertThat(cache.evicted()).isBetween(1_000L, 1_200L);
      cache.larder.settle();
      assertThat(cache.larder.usedBytes()).isBetween(45_000L, 50_000L);
      assertThat(cache.keys("new*")).hasSize(100);

      cache.limitTo(0);
      cache.fill("more", 500, "");
      assertThat(cache.keys("more*")).hasSize(500);
    }
  }

  @Test
  void aNewPolicyAppliesToTheNextCommand() {
    try (var cache = new SmallCache(NOEVICTION)) {
      cache.fill("k", 20, "");
      cache.limitTo(cache.larder.usedBytes() - 1);
      assertThat(cache.run("SET a " + VALUE)).isEqualTo(OOM);
      cache.use(ALLKEYS_LFU);
      assertThat(cache.run("SET a " + VALUE + VALUE)).isEqualTo(OK);
      cache.use(NOEVICTION);
      assertThat(cache.run("SET b v")).isEqualTo(OOM);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ALLKEYS_LRU", "VOLATILE_LFU", "ALLKEYS_ADAPTIVE"})
  void databasesOfAnySizeCompeteOnEqualTerms(EvictionPolicy policy) {
    try (var cache = new SmallCache(policy)) {
      int[] sizes = {3, 400, 3, 600};
      for (int database = 0; database < sizes.length; database++) {
        cache.run("SELECT " + database);
        cache.fill("k", sizes[database], "EX 1000");
      }
      cache.freezeLimit();
      cache.run("SELECT 15");
      cache.fill("k", 250, "EX 1000");
      assertThat(cache.larder.engine.keyspace().databases().subList(0, 4))
          .map(Database::size)
          .satisfies(left -> assertThat(left.get(1)).isBetween(130L, 170L))
          .startsWith(0L)
          .endsWith(3L, 600L);
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void survivesAnyMixOfWritesPoliciesAndLimits(long seed) {
    var random = new SplittableRandom(seed);
    List<EvictionPolicy> policies = List.of(EvictionPolicy.values());
    try (var cache = new SmallCache(ALLKEYS_LRU)) {
      for (int round = 0; round < 40; round++) {
        cache.use(policies.get(random.nextInt(policies.size())));
        cache.limitTo(random.nextInt(5_000, 40_000));
        for (int i = 0; i < 80; i++) {
          String key = "k" + random.nextInt(200);
          cache.run(
              switch (random.nextInt(12)) {
                case 0 -> "SELECT " + random.nextInt(3);
                case 1 -> "SWAPDB 0 " + random.nextInt(3);
                case 2 -> "RENAME " + key + " k" + random.nextInt(200);
                case 3 -> "PERSIST " + key;
                case 4 -> "RPUSH " + key + (" " + VALUE).repeat(20);
                case 5 -> "APPEND " + key + " " + VALUE;
                default -> "SET " + key + " " + VALUE + " PX " + random.nextInt(1, 200);
              });
        }
        cache.larder.advance(10);
        cache.larder.settle();
        EvictionPolicy policy = cache.larder.settings.evictionPolicy;
        if (policy != NOEVICTION && !policy.needsDeadline()) {
          assertThat(cache.larder.usedBytes())
              .isLessThanOrEqualTo(cache.larder.settings.maxMemoryBytes);
        }
      }
      assertThat(cache.evicted()).isPositive();
    }
  }

  /// One command that writes keys whose names have one length.
  private static String manyKeys(int keys) {
    return IntStream.range(0, keys)
        .mapToObj(i -> " many%05d %s".formatted(i, VALUE))
        .collect(Collectors.joining("", "MSET", ""));
  }
}
