package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.cache.lock.Hold;
import dev.larder.cache.testing.Eventually;
import dev.larder.cache.testing.Link;
import dev.larder.cache.testing.NeedsRedis;
import dev.larder.cache.testing.Table;
import dev.larder.cache.testing.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OutageTest {
  @AutoClose private final TestServer server = TestServer.start();
  @AutoClose private final Link link = new Link(server);
  @AutoClose private final Fleet fleet = Fleet.on(link.url());
  private final Table table = new Table();

  @Test
  void readsStayRightAndEvictionsLandWhenTheServerRefuses() {
    table.save(1, "old");
    var clients = List.of(fleet.client(), fleet.client());
    var caches = clients.stream().map(client -> Fleet.names(client).build(table::find)).toList();
    caches.forEach(cache -> Fleet.holdLocally(cache, 1L));

    link.cut();
    Eventually.holds(() -> clients.stream().noneMatch(Larder::isAvailable));
    caches.get(0).update(1L, () -> table.save(1, "new"));
    assertThat(caches.get(0).undeliveredInvalidations()).isOne();
    assertThat(caches).allSatisfy(cache -> assertThat(cache.get(1L)).contains("new"));

    link.restore();
    Eventually.holds(() -> caches.get(0).undeliveredInvalidations() == 0);
    caches.forEach(cache -> Fleet.holdLocally(cache, 1L));
    Eventually.passes(
        () -> assertThat(caches).allSatisfy(cache -> assertThat(cache.get(1L)).contains("new")));
  }

  @Test
  void localTierIsSetAsideWithinASecondOfAHang() throws InterruptedException {
    table.save(1, "old");
    var cutOff =
        Fleet.names(fleet.client(fleet.builder().timeout(Duration.ofMillis(500))))
            .build(table::find);
    var connected =
        Fleet.names(fleet.adopt(fleet.builder().connect(server.url()))).build(table::find);
    Fleet.holdLocally(cutOff, 1L);

    link.freeze();
    connected.update(1L, () -> table.save(1, "new"));
    Thread.sleep(750); // The bound under test. A slower machine only makes it easier to meet.
    assertThat(cutOff.get(1L)).contains("new");
    assertThat(cutOff.count(CacheEvent.BYPASS)).isPositive();

    cutOff.update(1L, () -> table.save(1, "newer"));
    link.restore();
    Eventually.passes(() -> assertThat(connected.get(1L)).contains("newer"));
    Fleet.holdLocally(cutOff, 1L);
  }

  @Test
  void startsWithoutTheServerAndFindsItLater() {
    table.save(1, "ann");
    link.cut();
    var cache = fleet.names().build(table::find);
    assertThat(cache.get(1L)).contains("ann");
    link.restore();
    Fleet.holdLocally(cache, 1L);
  }

  @Test
  void tooManyUndeliveredInvalidationsBecomeAClear() {
    table.save(20_000, "old");
    var cache = fleet.names().build(table::find);
    Fleet.holdLocally(cache, 20_000L);
    link.cut();
    table.save(20_000, "new");
    cache.invalidateAll(LongStream.rangeClosed(1, 20_000).boxed().toList());
    assertThat(cache.undeliveredInvalidations()).isEqualTo(10_001);
    link.restore();
    Fleet.holdLocally(cache, 20_000L);
    assertThat(cache.get(20_000L)).contains("new");
  }

  @Test
  void restartFromAnOldSnapshotBringsNothingBack() throws InterruptedException {
    table.save(1, "old");
    Larder client = fleet.adopt(fleet.builder().connect(server.url()));
    var cache =
        Fleet.names(client).allowList(100, () -> table.rows().keySet().stream()).build(table::find);
    cache.rebuildGuard();
    cache.get(1L);
    nextToken(client);
    server.commands().save();
    cache.update(1L, () -> table.save(1, "new"));
    cache.update(2L, () -> table.save(2, "inserted"));
    long lastToken = nextToken(client);

    server.kill();
    server.restart();
    Eventually.passes(
        () -> assertThat(server.commands().exists(fleet.keyNames().entry("1"))).isOne());
    for (long id : List.of(1L, 2L)) {
      Fleet.holdLocally(cache, id);
    }
    assertThat(cache.getAll(List.of(1L, 2L))).isEqualTo(table.rows());
    assertThat(nextToken(client)).isGreaterThan(lastToken);
  }

  @Test
  void entriesOutliveARestartIfAskedTo() {
    table.save(1, "ann");
    Supplier<Cache<Long, String>> instance =
        () ->
            Fleet.names(
                    fleet.adopt(fleet.builder().keepEntriesAcrossRestarts().connect(server.url())))
                .build(table::find);
    instance.get().get(1L);
    server.commands().save();
    server.kill();
    server.restart();
    Eventually.passes(
        () -> assertThat(server.commands().exists(fleet.keyNames().entry("1"))).isOne());
    assertThat(instance.get().get(1L)).contains("ann");
    assertThat(table.queries()).isOne();
  }

  @Test
  @NeedsRedis
  void sentinelFailoverToALaggingReplicaBringsNothingBack() throws InterruptedException {
    server.commands().configSet("repl-diskless-sync-delay", "0");
    try (var replica = TestServer.start("replicaof 127.0.0.1 " + server.port())) {
      Eventually.holds(() -> server.commands().info("replication").contains("state=online"));
      try (var sentinel = TestServer.startSentinel("shop", server)) {
        Eventually.holds(() -> sentinel.commands().info("sentinel").contains("slaves=1"));
        table.save(1, "old");
        Larder client =
            fleet.adopt(
                fleet.builder().connect("redis-sentinel://127.0.0.1:" + sentinel.port() + "#shop"));
        var cache = Fleet.names(client).build(table::find);
        Fleet.holdLocally(cache, 1L);
        Eventually.holds(
            () ->
                server.commands().waitForReplication(1, 1000) == 1
                    && replica.commands().exists(fleet.keyNames().entry("1")) == 1);

        // The replica keeps its data but hears no more, and the old primary stays up.
        server.commands().configSet("requirepass", "unknown to the replica");
        server.call("CLIENT", "KILL", "TYPE", "replica");
        cache.update(1L, () -> table.save(1, "new"));
        long lastToken = nextToken(client);
        Eventually.passes(() -> sentinel.call("SENTINEL", "FAILOVER", "shop"));

        Eventually.holds(() -> client.environment.store().failovers() == 1);
        Fleet.holdLocally(cache, 1L);
        assertThat(cache.get(1L)).contains("new");
        assertThat(nextToken(client)).isGreaterThan(lastToken);
      }
    }
  }

  private static long nextToken(Larder client) throws InterruptedException {
    try (Hold hold =
        client.lock("job", Eventually.LIMIT).tryAcquire(Eventually.LIMIT).orElseThrow()) {
      return hold.fencingToken();
    }
  }
}
