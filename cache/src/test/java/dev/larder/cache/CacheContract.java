package dev.larder.cache;

import static dev.larder.cache.CacheEvent.CODEC_FAILURE;
import static dev.larder.cache.CacheEvent.DISCARDED_FILL;
import static dev.larder.cache.CacheEvent.LOAD;
import static dev.larder.cache.CacheEvent.REFUSAL;
import static dev.larder.cache.CacheEvent.WAIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.cache.codec.Codec;
import dev.larder.cache.testing.Eventually;
import dev.larder.cache.testing.Table;
import dev.larder.cache.testing.TestServer;
import dev.larder.cache.testing.Threads;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// What a cache does on any store. Subclasses run it in memory, on a server and on a cluster.
abstract class CacheContract {
  /// The full numbers are for `scripts/test-library`, which has the time.
  private static final int ROUNDS = TestServer.isEmbedded() ? 50 : 1000;

  final Table table = new Table();
  @AutoClose final Fleet fleet = fleet();

  abstract Fleet fleet();

  @Test
  void loadsOnceAndServesEveryInstance() {
    table.save(1, "ann");
    var caches = fleet.instances(2, table::find);
    for (var cache : caches) {
      assertThat(cache.get(1L)).contains("ann");
      Fleet.holdLocally(cache, 1L);
    }
    assertThat(table.queries()).isOne();
  }

  @Test
  void cachesAbsenceUntilTheRowIsInserted() {
    var cache = fleet.names().build(table::find);
    assertThat(cache.get(1L)).isEmpty();
    assertThat(cache.get(1L)).isEmpty();
    assertThat(table.queries()).isOne();
    cache.update(1L, () -> table.save(1, "ann"));
    assertThat(cache.get(1L)).contains("ann");
  }

  @Test
  void stampedeOnOneColdKeyMakesOneLoad() {
    table.save(1, "ann");
    var caches = fleet.instances(4, table::find);
    var stall = table.stallNextQuery();
    var reads = Threads.startAll(256, i -> caches.get(i % 4).get(1L));
    Eventually.holds(() -> Fleet.total(caches, WAIT) >= 255);
    stall.release();
    assertThat(Threads.joinAll(reads)).containsOnly(Optional.of("ann"));
    assertThat(table.queries()).isOne();
  }

  @Test
  void coldKeysLoadInParallelAndOnceEach() {
    var allLoading = new CountDownLatch(64);
    var caches =
        fleet.instances(
            4,
            id -> {
              allLoading.countDown();
              Threads.await(allLoading);
              return Optional.of("name " + id);
            });
    Threads.joinAll(Threads.startAll(256, i -> caches.get(i % 4).get(i / 4L).orElseThrow()));
    assertThat(Fleet.total(caches, LOAD)).isEqualTo(64);
  }

  @Test
  void slowLoadThatRacesAnUpdateIsNeverStored() {
    var caches = fleet.instances(2, table::find);
    for (long id = 0; id < ROUNDS; id++) {
      long key = id;
      table.save(key, "old");
      var stall = table.stallNextQuery();
      var slow = caches.get(0).getAsync(key);
      stall.awaitRead();
      caches.get(1).update(key, () -> table.save(key, "new"));
      stall.release();
      assertThat(slow.join()).contains("old");
      assertThat(caches).allSatisfy(cache -> assertThat(cache.get(key)).contains("new"));
    }
    assertThat(caches.get(0).count(DISCARDED_FILL)).isEqualTo(ROUNDS);
  }

  @Test
  void updateIsSeenAtOnceByItsInstanceAndSoonByOthers() {
    var caches = fleet.instances(2, table::find);
    for (int round = 0; round < 20; round++) {
      caches.forEach(cache -> Fleet.holdLocally(cache, 1L));
      String name = "name " + round;
      caches.get(0).update(1L, () -> table.save(1, name));
      assertThat(caches.get(0).get(1L)).contains(name);
      Eventually.passes(() -> assertThat(caches.get(1).get(1L)).contains(name));
    }
  }

  @Test
  void updateThatThrowsStillInvalidates() {
    var cache = fleet.names().build(table::find);
    Fleet.holdLocally(cache, 1L);
    assertThatThrownBy(
            () ->
                cache.update(
                    1L,
                    () -> {
                      table.save(1, "ann");
                      throw new SQLException("The commit's reply was lost");
                    }))
        .isInstanceOf(SQLException.class);
    assertThat(cache.get(1L)).contains("ann");
  }

  @Test
  void asynchronousUpdateInvalidatesAndReportsItsFailure() {
    var cache = fleet.names().build(table::find);
    Fleet.holdLocally(cache, 1L);

    cache.updateAsync(1L, () -> table.save(1, "ann")).join();
    assertThat(cache.get(1L)).contains("ann");
    assertThatThrownBy(cache.updateAsync(1L, () -> table.save(1, "x".repeat(50)))::join)
        .hasRootCauseInstanceOf(SQLException.class);
  }

  @Test
  void clearDropsEntriesAndLoadsUnderWay() {
    var caches = fleet.instances(2, table::find);
    caches.forEach(cache -> Fleet.holdLocally(cache, 1L));
    var stall = table.stallNextQuery();
    var slow = caches.get(1).getAsync(2L);
    stall.awaitRead();
    table.save(1, "ann");
    table.save(2, "bob");
    caches.get(0).clear();
    stall.release();
    slow.join();
    assertThat(caches.get(0).getAll(List.of(1L, 2L))).isEqualTo(table.rows());
    Eventually.passes(
        () -> assertThat(caches.get(1).getAll(List.of(1L, 2L))).isEqualTo(table.rows()));
  }

  @Test
  void failureReachesTheWaitersAndIsNotCached() {
    table.save(1, "ann");
    var cache = fleet.names().build(table::find);
    var stall = table.stallNextQuery();
    var first = cache.getAsync(1L);
    stall.awaitRead();
    var reads = Threads.startAll(8, i -> cache.get(1L));
    Eventually.holds(() -> cache.count(WAIT) >= 8);
    var failure = new IllegalStateException("The database is down");
    table.failWith(failure);
    stall.release();
    assertThatThrownBy(first::join).cause().isSameAs(failure);
    reads.forEach(read -> assertThatThrownBy(read::join).cause().isSameAs(failure));
    table.failWith(null);
    assertThat(cache.get(1L)).contains("ann");
  }

  @Test
  void checkedFailureIsWrappedAndErrorReleasesTheLease() {
    var attempts = new AtomicInteger();
    var cache =
        fleet
            .names()
            .build(
                id ->
                    switch (attempts.incrementAndGet()) {
                      case 1 -> throw new SQLException("down");
                      case 2 -> throw new StackOverflowError();
                      default -> Optional.of("ann");
                    });
    assertThatThrownBy(() -> cache.get(1L))
        .isInstanceOf(LoadException.class)
        .hasCauseInstanceOf(SQLException.class);
    assertThatThrownBy(() -> cache.get(1L)).isInstanceOf(StackOverflowError.class);
    assertThat(cache.get(1L)).contains("ann");
    assertThat(cache.remainingLifetime(1L)).isPresent();
  }

  @Test
  void deadHolderIsReplaced() {
    table.save(1, "ann");
    Larder dying = fleet.client();
    var abandoned =
        Fleet.names(dying).leaseTime(Duration.ofMillis(200)).build(table::find).manual().read(1L);
    assertThat(abandoned.isHit()).isFalse();
    dying.environment.background().close(); // Ends its renewals, as its death would.
    var survivor = fleet.names().build(table::find);
    assertThat(survivor.get(1L)).contains("ann");
    assertThat(survivor.remainingLifetime(1L))
        .as("loaded under the lease, not after maxWait")
        .isPresent();
  }

  @Test
  void waitIsBounded() {
    table.save(1, "ann");
    var holder = fleet.names().build(table::find);
    var impatient = fleet.names().maxWait(Duration.ofMillis(20)).build(table::find);
    try (var neverFilled = holder.manual().read(1L)) {
      assertThat(impatient.get(1L)).contains("ann");
    }
  }

  @Test
  void getAllMakesOneLoadAndWaitsForKeysThatOthersLoad() {
    LongStream.rangeClosed(1, 4).forEach(id -> table.save(id, "name " + id));
    var batches = new CopyOnWriteArrayList<Set<Long>>();
    var cache =
        fleet
            .names()
            .build(
                table::find,
                ids -> {
                  batches.add(ids);
                  return table.findAll(ids);
                });
    cache.get(1L);
    var stall = table.stallNextQuery();
    var other = cache.getAsync(2L);
    stall.awaitRead();
    var all = cache.getAllAsync(List.of(4L, 9L, 3L, 2L, 1L, 4L));
    Eventually.holds(() -> cache.count(WAIT) > 0);
    stall.release();
    assertThat(all.join().keySet()).containsExactly(4L, 3L, 2L, 1L);
    assertThat(other.join()).contains("name 2");
    assertThat(cache.getAll(List.of(3L, 4L, 9L))).hasSize(2);
    assertThat(batches).containsExactly(Set.of(4L, 9L, 3L));
  }

  @Test
  void writeThroughCachesTheSavedRow() {
    var cache = fleet.names().build(table::find);
    assertThat(cache.writeThrough(1L, () -> table.save(1, "ann"))).isEqualTo("ann");
    assertThat(cache.get(1L)).contains("ann");
    assertThat(table.queries()).isZero();
  }

  @Test
  void racingWriteThroughsLeaveWhatTheDatabaseHas() {
    var caches = fleet.instances(2, table::find);
    // The save that takes the lease second reaches the database first.
    caches
        .get(0)
        .writeThrough(
            1L,
            () -> {
              caches.get(1).writeThrough(1L, () -> table.save(1, "earlier"));
              return table.save(1, "later");
            });
    assertThat(caches.get(0).get(1L)).contains("later");
    // The save that reaches the database first fills the cache last.
    caches
        .get(0)
        .writeThrough(
            2L,
            () -> {
              String saved = table.save(2, "earlier");
              caches.get(1).writeThrough(2L, () -> table.save(2, "later"));
              return saved;
            });
    assertThat(caches.get(0).get(2L)).contains("later");
  }

  @Test
  void saveMayReadItsOwnKey() {
    table.save(1, "ann");
    var cache = fleet.names().build(table::find);
    cache.writeThrough(1L, () -> table.save(1, cache.get(1L).orElseThrow() + "e"));
    assertThat(cache.get(1L)).contains("anne");
    assertThat(cache.count(WAIT)).isZero();
  }

  @Test
  void nobodyQueuesBehindLoadsThatAreNeverCached() {
    var cache = fleet.names().build(table::find);
    cache.manual().read(1L).close();
    try (var holder = cache.manual().read(1L);
        var second = cache.manual().readAsync(1L).join()) {
      assertThat(second.isHit()).isFalse();
      assertThat(cache.count(WAIT)).isZero();
    }
  }

  @Test
  void entryThatNoLongerDecodesIsAMiss() {
    fleet.names().build(id -> Optional.of("ann")).get(1L);
    long format = Codec.json(String.class).format();
    var json = Codec.json(Integer.class);
    var numbers =
        new Codec<Integer>() {
          @Override
          public byte[] encode(Integer value) {
            return json.encode(value);
          }

          @Override
          public Integer decode(byte[] bytes) {
            return json.decode(bytes);
          }

          @Override
          public long format() {
            return format;
          }
        };
    var cache =
        fleet
            .client()
            .cache("names", Long.class, numbers)
            .timeToLive(Fleet.LIFETIME)
            .build(id -> Optional.of(7));
    assertThat(cache.get(1L)).contains(7);
    assertThat(cache.get(1L)).contains(7);
    assertThat(cache.count(CODEC_FAILURE)).isOne();
    assertThat(cache.count(LOAD)).isOne();
  }

  @Test
  void guardKeepsARowThatIsInsertedDuringItsRebuild() {
    var duringScan = new AtomicReference<Runnable>(() -> {});
    Thread test = Thread.currentThread();
    var cache =
        fleet
            .names()
            .allowList(
                100,
                () -> {
                  var ids = table.rows().keySet();
                  if (Thread.currentThread().equals(test)) {
                    duringScan.get().run();
                  }
                  return ids.stream();
                })
            .build(table::find);
    cache.rebuildGuard();
    duringScan.set(
        () -> {
          assertThat(cache.get(8L)).isEmpty();
          cache.update(7L, () -> table.save(7, "gus"));
        });
    assertThat(cache.rebuildGuard()).isTrue();
    assertThat(cache.getAll(List.of(7L, 8L, -1L, 101L, Long.MAX_VALUE))).containsOnlyKeys(7L);
    assertThat(table.queries()).isOne();
    cache.update(5000L, () -> table.save(5000, "beyond the list"));
    assertThat(cache.get(5000L)).isPresent();
  }

  @Test
  void guardLetsEverythingThroughAfterAClearUntilItHasRebuiltItself() {
    var cache =
        fleet.names().allowList(1_000_000, () -> table.rows().keySet().stream()).build(table::find);
    cache.rebuildGuard();
    table.save(1, "imported");
    cache.clear();
    assertThat(cache.get(1L)).isPresent();
    var absent = new AtomicLong(2);
    Eventually.holds(
        () -> cache.get(absent.incrementAndGet()).isEmpty() && cache.count(REFUSAL) > 0);
    cache.invalidate(1L);
    assertThat(cache.get(1L)).isPresent();
  }

  @Test
  void bloomGuardAtOnePercentStopsAbsentIds() {
    int existing = 100_000;
    var cache =
        fleet
            .names()
            .bloomGuard(existing, 0.01, () -> LongStream.range(0, existing).boxed())
            .build(
                id -> Optional.empty(),
                ids ->
                    ids.stream()
                        .filter(id -> id < existing)
                        .collect(Collectors.toMap(id -> id, id -> "x")));
    cache.rebuildGuard();
    int absent = absentIds();
    for (long first = existing; first < existing + absent; first += 1000) {
      assertThat(cache.getAll(LongStream.range(first, first + 1000).boxed().toList())).isEmpty();
    }
    assertThat(cache.count(LOAD)).isBetween(absent * 8L / 1000, absent * 12L / 1000);
    for (long first = 0; first < absent / 10; first += 1000) {
      assertThat(cache.getAll(LongStream.range(first, first + 1000).boxed().toList()))
          .hasSize(1000);
    }
  }

  /// The bits are the same on every store, so a sample will do where each id takes requests.
  int absentIds() {
    return 10_000;
  }
}
