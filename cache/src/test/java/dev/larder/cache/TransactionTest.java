package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.cache.codec.Codec;
import dev.larder.cache.testing.Eventually;
import dev.larder.cache.testing.Table;
import dev.larder.cache.testing.TestServer;
import dev.larder.cache.testing.Threads;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransactionTest {
  @AutoClose private static final TestServer SERVER = TestServer.start();

  @AutoClose private final Fleet fleet = Fleet.on(SERVER.url());
  private final Table table = new Table();
  private final AtomicReference<CacheTransaction> current = new AtomicReference<>();
  private final Larder client = fleet.client(fleet.builder().transactions(current::get));
  private final Cache<Long, String> cache = Fleet.names(client).build(table::find);

  @BeforeEach
  void insertRow() {
    table.save(1, "old");
  }

  @Test
  void longTransactionKeepsItsFillFromLaterOnes() {
    var first = begin();
    cache.get(1L);
    begin();
    assertThat(Threads.start(() -> cache.get(1L)).join()).contains("old");

    first.complete(true);
    assertThat(cache.remainingLifetime(1L)).isPresent();
  }

  @Test
  void readerOutsideATransactionTakesTheFillOver() {
    begin();
    cache.get(1L);

    var outside = fleet.names().build(table::find);
    assertThat(outside.get(1L)).contains("old");
    assertThat(outside.remainingLifetime(1L)).isPresent();
  }

  @Test
  void nobodyQueuesBehindTransactionsThatRollBack() {
    var failed = begin();
    cache.get(1L);
    failed.complete(false);

    var others = fleet.instances(2, table::find);
    try (var holder = others.get(0).manual().read(1L)) {
      assertThat(others.get(1).get(1L)).contains("old");
      assertThat(others.get(1).count(CacheEvent.WAIT)).isZero();
    }
  }

  @Test
  void loadThatBeginsATransactionDoesNotWaitForItself() {
    try (var outer = cache.manual().read(1L)) {
      begin();
      assertThat(cache.get(1L)).contains("old");
      assertThat(cache.count(CacheEvent.WAIT)).isZero();
    }
  }

  @Test
  void innerTransactionIsNotServedWhatTheOuterOneRead() {
    begin();
    table.save(1, "uncommitted");
    cache.get(1L);

    begin();
    table.save(1, "old");
    assertThat(cache.get(1L)).contains("old");
  }

  @Test
  void rowThatItsTransactionChangedAgainIsNeverStored() {
    var transaction = begin();
    cache.get(1L);
    cache.update(1L, () -> table.save(1, "new"));
    transaction.complete(true);

    assertThat(cache.count(CacheEvent.DISCARDED_FILL)).isOne();
  }

  @Test
  void savedObjectThatChangesBeforeTheCommitIsNotCached() {
    int[] entity = {1};
    var versions =
        client
            .cache("versions", Long.class, Codec.json(int[].class))
            .timeToLive(Fleet.LIFETIME)
            .build(id -> Optional.of(entity));

    var transaction = begin();
    versions.writeThrough(1L, () -> entity);
    entity[0]++;
    transaction.complete(true);

    current.set(null);
    assertThat(versions.get(1L).orElseThrow()).containsExactly(2);
  }

  @Test
  void flushDoesNotHideThatASnapshotIsOld() {
    var elsewhere = fleet.names().build(table::find);
    var transaction = begin();
    elsewhere.invalidate(1L);
    SERVER.commands().flushall();

    cache.get(1L);
    transaction.complete(true);
    assertThat(cache.remainingLifetime(1L)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"allkeys-lru,false", "allkeys-lru,true", "noeviction,false", "noeviction,true"})
  void fullServerDoesNotHideThatASnapshotIsOld(String policy, boolean clear) {
    try (var server = TestServer.start("maxmemory-policy " + policy);
        var full = Fleet.on(server.url())) {
      var reader =
          Fleet.names(full.client(full.builder().transactions(current::get))).build(table::find);
      var writer = full.names().build(table::find);
      Runnable change = clear ? writer::clear : () -> writer.invalidate(1L);
      var old = begin();
      change.run();
      server.commands().configSet("maxmemory", "1");
      change.run();
      server.commands().configSet("maxmemory", "0");
      reader.get(1L);
      old.complete(true);
      assertThat(reader.remainingLifetime(1L)).isEmpty();

      Eventually.holds(
          () -> {
            var later = begin();
            reader.get(1L);
            later.complete(true);
            return reader.remainingLifetime(1L).isPresent();
          });
    }
  }

  private CacheTransaction begin() {
    current.set(CacheTransaction.begin());
    return current.get();
  }
}
