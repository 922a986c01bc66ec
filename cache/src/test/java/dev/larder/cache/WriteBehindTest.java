package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.cache.WriteBehind.Write;
import dev.larder.cache.testing.Eventually;
import dev.larder.cache.testing.Link;
import dev.larder.cache.testing.Table;
import dev.larder.cache.testing.TestServer;
import dev.larder.cache.testing.Threads;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteBehindTest {
  @AutoClose private static final TestServer SERVER = TestServer.start();
  private static final Duration DELAY = Duration.ofMillis(10);

  @AutoClose private final Fleet fleet = Fleet.on(SERVER.url());
  private final Table table = new Table();
  private final List<List<Write<Long, String>>> batches = new CopyOnWriteArrayList<>();
  private final AtomicInteger refusals = new AtomicInteger();
  private volatile boolean databaseUp;

  @Test
  void writesAreReadAtOnceThenCoalescedAndBatched() {
    table.save(3, "to be deleted");
    var caches = List.of(names(100).build(table::find), names(100).build(table::find));
    var queue = caches.get(0).writeBehind();
    queue.put(1L, "first");
    queue.put(2L, "bob");
    queue.put(1L, "ann");
    queue.delete(3L);
    assertThat(queue.pending()).isEqualTo(3);
    assertThat(caches.get(1).getAll(List.of(1L, 2L, 3L))).isEqualTo(Map.of(1L, "ann", 2L, "bob"));
    assertThat(table.queries()).isZero();

    int refusedSoFar = refusals.get();
    Eventually.holds(
        () -> refusals.get() > refusedSoFar + 8); // Earlier views of the queue are gone.
    databaseUp = true;
    Eventually.holds(() -> queue.pending() == 0);
    assertThat(table.rows()).isEqualTo(Map.of(1L, "ann", 2L, "bob"));
    assertThat(batches.stream().flatMap(List::stream).map(Write::key))
        .containsExactlyInAnyOrder(1L, 2L, 3L);
  }

  @Test
  void writeThatArrivesWhileItsKeyIsBeingWrittenFollowsIt() {
    var writing = new CountDownLatch(1);
    var proceed = new CountDownLatch(1);
    var queue =
        fleet
            .names()
            .writeBehindLimits(100, DELAY, 1000)
            .writeBehind(
                batch -> {
                  writing.countDown();
                  Threads.await(proceed);
                  batches.add(batch);
                  new NameWriter(table).write(batch);
                })
            .build(table::find)
            .writeBehind();
    queue.put(1L, "first");
    Threads.await(writing);
    queue.put(1L, "second");
    LongStream.range(2, 151).forEach(id -> queue.put(id, "other"));
    proceed.countDown();
    Eventually.holds(() -> queue.pending() == 0);
    assertThat(table.rows()).hasSize(150).containsEntry(1L, "second");
    assertThat(batches).extracting(List::size).containsExactly(1, 100, 50);
    assertThat(
            batches.stream()
                .flatMap(List::stream)
                .filter(write -> write.key() == 1)
                .map(Write::version)
                .toList())
        .hasSize(2)
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void newerWriteOutlastsThatOfAnOvertakenWriter(boolean stillQueued) {
    var stalled = new CountDownLatch(1);
    var overtaken = new CountDownLatch(1);
    var overwritten = new CountDownLatch(1);
    var slow =
        fleet
            .names()
            .writeBehindLimits(100, DELAY, 100)
            .writeBehind(
                batch -> {
                  stalled.countDown();
                  Threads.await(overtaken);
                  new NameWriter(table).write(batch);
                  overwritten.countDown();
                })
            .build(table::find);
    slow.writeBehind().put(1L, "older");
    Threads.await(stalled);
    slow.writeBehind().put(1L, "newer");
    SERVER.commands().del(fleet.keyNames().pinned("drainer")); // As when its hold runs out.

    var queue =
        fleet
            .names()
            .writeBehindLimits(100, DELAY, 100)
            .writeBehind(
                batch -> {
                  new NameWriter(table).write(batch);
                  if (stillQueued) {
                    overtaken.countDown();
                    Threads.await(overwritten);
                  }
                })
            .build(table::find)
            .writeBehind();
    Eventually.holds(() -> queue.pending() == 0);
    overtaken.countDown();
    Threads.await(overwritten);

    Eventually.passes(() -> assertThat(table.rows()).isEqualTo(Map.of(1L, "newer")));
    Eventually.passes(() -> assertThat(slow.get(1L)).contains("newer"));
    Eventually.holds(
        () ->
            SERVER
                    .commands()
                    .exists(fleet.keyNames().pinned("writers"), fleet.keyNames().pinned("written"))
                == 0);
  }

  @Test
  void fullQueuePushesBackButStillCoalesces() {
    var queue = names(2).maxWait(Duration.ofMillis(30)).build(table::find).writeBehind();
    queue.put(1L, "ann");
    queue.put(2L, "bob");
    queue.put(1L, "anne");
    assertThatThrownBy(() -> queue.put(3L, "cy")).isInstanceOf(OverloadedException.class);
    assertThat(queue.pending()).isEqualTo(2);
  }

  @Test
  void outageOfTheDatabaseMakesNoDeadLetters() {
    var queue = names(100).build(table::find).writeBehind();
    queue.put(1L, "ann");
    Eventually.holds(() -> refusals.get() > 20);
    assertThat(queue.deadLetters()).isEmpty();
    assertThat(queue.pending()).isOne();
  }

  @Test
  void writeThatCanNeverSucceedIsSetAsideAndCanBeRetried() {
    var cache = names(100).build(table::find);
    var queue = cache.writeBehind();
    String tooLong = "x".repeat(50);
    queue.put(1L, tooLong);
    queue.put(2L, "bob");
    assertThat(cache.get(1L)).contains(tooLong);
    databaseUp = true;
    Eventually.holds(() -> queue.pending() == 0);
    assertThat(table.rows()).containsOnlyKeys(2L);
    assertThat(queue.deadLetters())
        .hasEntrySatisfying("1", cause -> assertThat(cause).contains("too long"));
    Eventually.passes(() -> assertThat(cache.get(1L)).isEmpty());

    table.execute("ALTER TABLE names ALTER COLUMN name VARCHAR(100)");
    queue.retryDeadLetters();
    Eventually.holds(() -> queue.pending() == 0);
    assertThat(table.rows()).containsEntry(1L, tooLong);
    assertThat(queue.deadLetters()).isEmpty();
  }

  @Test
  void rebuiltGuardKnowsOfQueuedRows() {
    var cache = names(100).allowList(100, () -> table.rows().keySet().stream()).build(table::find);
    cache.writeBehind().put(1L, "ann");
    cache.rebuildGuard();
    assertThat(cache.get(1L)).contains("ann");
  }

  @Test
  void refusesAServerThatCouldEvictTheQueue() {
    try (var evicting = TestServer.start("maxmemory 100mb", "maxmemory-policy allkeys-lru");
        var others = Fleet.on(evicting.url())) {
      if (TestServer.isEmbedded()) {
        others.names().writeBehind(batches::add).build(table::find); // Larder pins the queue.
        evicting.commands().configSet("maxmemory-pinned", "");
      }
      assertThatThrownBy(() -> others.names().writeBehind(batches::add).build(table::find))
          .hasMessageContainingAll("allkeys-lru", "noeviction");
    }
  }

  @Test
  void queueThatFillsTheServerIsStillTakenOver() {
    try (var server = TestServer.start();
        var full = Fleet.on(server.url())) {
      try (Larder first = full.client()) {
        Fleet.names(first)
            .writeBehindLimits(100, Duration.ofDays(1), 100)
            .writeBehind(batches::add)
            .build(table::find)
            .writeBehind()
            .put(1L, "ann");
      }
      server.commands().configSet("maxmemory", "1");

      var queue =
          full.names()
              .writeBehindLimits(100, DELAY, 100)
              .writeBehind(new NameWriter(table))
              .build(table::find)
              .writeBehind();
      Eventually.holds(() -> queue.pending() == 0);
      assertThat(table.rows()).isEqualTo(Map.of(1L, "ann"));
    }
  }

  @Test
  void neitherReadsNorWritesPretendWhileTheServerIsDown() {
    try (var link = new Link(SERVER);
        var cutOff = Fleet.on(link.url())) {
      var cache = cutOff.names().writeBehind(batches::add).build(table::find);
      link.cut();
      assertThatThrownBy(() -> cache.writeBehind().put(1L, "ann"))
          .isInstanceOf(ServerUnavailableException.class);
      assertThatThrownBy(() -> cache.get(2L)).isInstanceOf(ServerUnavailableException.class);
    }
  }

  private CacheBuilder<Long, String> names(int capacity) {
    return fleet
        .names()
        .writeBehindLimits(100, DELAY, capacity)
        .writeBehind(
            batch -> {
              if (!databaseUp) {
                refusals.incrementAndGet();
                throw new SQLException("Connection refused", "08001");
              }
              new NameWriter(table).write(batch);
              batches.add(batch);
            });
  }
}
