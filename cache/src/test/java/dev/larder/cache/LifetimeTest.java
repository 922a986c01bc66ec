package dev.larder.cache;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.cache.testing.Eventually;
import dev.larder.cache.testing.Table;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LifetimeTest {
  private final ManualTicker time = new ManualTicker();
  private final Table table = new Table();
  @AutoClose private final Fleet fleet = Fleet.inMemory(time);

  @BeforeEach
  void insertRow() {
    table.save(1, "old");
  }

  @Test
  void valueIsServedUntilItsDeadlineAndNoLonger() {
    var cache = exact().refreshAhead(0).build(table::find);
    cacheThenChangeBehindItsBack(cache);
    time.advance(ofMillis(599_999));
    assertThat(cache.get(1L)).contains("old");
    assertThat(cache.remainingLifetime(1L)).contains(ofMillis(1));
    time.advance(ofMillis(1));
    assertThat(cache.remainingLifetime(1L)).isEmpty();
    assertThat(cache.get(1L)).contains("new");
  }

  @Test
  void absenceIsForgottenSooner() {
    var cache = exact().build(table::find);
    cache.get(2L);
    assertThat(cache.remainingLifetime(2L)).contains(ofSeconds(30));
  }

  @Test
  void keysCachedTogetherExpireApart() {
    var cache = fleet.names().build(id -> Optional.of("name"));
    var keys = LongStream.range(0, 2000).boxed().toList();
    cache.getAll(keys);
    Map<Long, Long> perSecond =
        keys.stream()
            .collect(
                Collectors.groupingBy(
                    key -> cache.remainingLifetime(key).orElseThrow().toSeconds(),
                    Collectors.counting()));
    assertThat(perSecond.keySet()).allMatch(second -> second >= 540 && second <= 600);
    assertThat(Collections.max(perSecond.values())).isLessThanOrEqualTo(2000 * 5 / 100);
  }

  @Test
  void onlyTheRefreshingCallerWaits() {
    var caches = List.of(exact().build(table::find), exact().build(table::find));
    cacheThenChangeBehindItsBack(caches.get(0));
    time.advance(ofSeconds(541));
    var stall = table.stallNextQuery();
    var refresher = caches.get(0).getAsync(1L);
    stall.awaitRead();
    assertThat(caches).allSatisfy(cache -> assertThat(cache.get(1L)).contains("old"));
    stall.release();
    assertThat(refresher.join()).contains("new");
    time.advance(ofSeconds(60));
    assertThat(caches).allSatisfy(cache -> assertThat(cache.get(1L)).contains("new"));
    assertThat(Fleet.total(caches, CacheEvent.WAIT)).isZero();
    assertThat(table.queries()).isEqualTo(2);
  }

  @Test
  void failedRefreshServesTheValueAndIsNotRetriedAtOnce() {
    var cache = exact().build(table::find);
    cacheThenChangeBehindItsBack(cache);
    time.advance(ofSeconds(541));
    table.failWith(new IllegalStateException("down"));
    assertThat(cache.get(1L)).contains("old");
    assertThat(cache.get(1L)).contains("old");
    assertThat(table.queries()).isEqualTo(2);
    time.advance(ofSeconds(59));
    assertThatThrownBy(() -> cache.get(1L)).hasMessage("down");
  }

  @Test
  void staleValueStandsInForAFailedLoadUpToItsLimit() {
    var cache = exact().serveStaleOnFailure(ofSeconds(100)).build(table::find);
    cacheThenChangeBehindItsBack(cache);
    table.failWith(new IllegalStateException("down"));
    time.advance(ofSeconds(699));
    assertThat(cache.get(1L)).contains("old");
    assertThat(cache.count(CacheEvent.STALE_HIT)).isOne();
    time.advance(ofSeconds(1));
    assertThatThrownBy(() -> cache.get(1L)).hasMessage("down");
  }

  @Test
  void invalidatedValueNeverStandsIn() {
    var cache = exact().serveStaleOnFailure(ofSeconds(100)).build(table::find);
    cacheThenChangeBehindItsBack(cache);
    cache.invalidate(1L);
    table.failWith(new IllegalStateException("down"));
    assertThatThrownBy(() -> cache.get(1L)).hasMessage("down");
  }

  @Test
  void entryThatNeverExpiresIsRefreshedBehindItsReaders() {
    var cache = exact().neverExpire().build(table::find);
    cacheThenChangeBehindItsBack(cache);
    time.advance(Duration.ofDays(7));
    var stall = table.stallNextQuery();
    assertThat(cache.get(1L)).contains("old");
    stall.awaitRead();
    assertThat(cache.get(1L)).contains("old");
    stall.release();
    Eventually.passes(() -> assertThat(cache.get(1L)).contains("new"));
    assertThat(table.queries()).isEqualTo(2);
  }

  @Test
  void scheduledKeysAreReloadedOnceForAllInstancesWithoutBeingRead() {
    var checks = new AtomicInteger();
    var caches =
        Stream.generate(
                () ->
                    exact()
                        .refreshEvery(
                            ofMillis(40),
                            () -> {
                              checks.incrementAndGet();
                              return List.of(1L);
                            })
                        .build(table::find))
            .limit(2)
            .toList();
    Eventually.holds(() -> caches.get(0).remainingLifetime(1L).isPresent());
    table.save(1, "new");
    time.advance(ofMillis(40));
    Eventually.holds(
        () -> caches.get(0).remainingLifetime(1L).orElseThrow().equals(Fleet.LIFETIME));
    int checksThen = checks.get();
    Eventually.holds(() -> checks.get() > checksThen + 6);
    assertThat(caches.get(1).get(1L)).contains("new");
    assertThat(table.queries()).isEqualTo(2);
  }

  @Test
  void keyThatTurnsHotLivesLongerUntilItCools() {
    var cache = exact().hotKeys(10, Duration.ofHours(1)).build(table::find);
    IntStream.range(0, 11).forEach(i -> cache.get(1L));
    time.advance(Fleet.LIFETIME);
    cache.get(1L);
    assertThat(cache.remainingLifetime(1L)).contains(Duration.ofHours(1));
    time.advance(Duration.ofHours(1));
    cache.get(1L);
    assertThat(cache.remainingLifetime(1L)).contains(Fleet.LIFETIME);
  }

  private CacheBuilder<Long, String> exact() {
    return fleet.names().jitter(0);
  }

  private void cacheThenChangeBehindItsBack(Cache<Long, String> cache) {
    Fleet.holdLocally(cache, 1L);
    table.save(1, "new");
  }
}
