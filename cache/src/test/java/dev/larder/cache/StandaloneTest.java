package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.cache.testing.Eventually;
import dev.larder.cache.testing.TestServer;
import dev.larder.cache.testing.Threads;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StandaloneTest extends CacheContract {
  @AutoClose private static final TestServer SERVER = TestServer.start();

  @Override
  Fleet fleet() {
    return Fleet.on(SERVER.url());
  }

  @Test
  void flushEmptiesTheLocalTier() {
    var cache = fleet.names().build(table::find);
    Fleet.holdLocally(cache, 1L);
    table.save(1, "ann");
    SERVER.commands().flushall();
    Eventually.passes(() -> assertThat(cache.get(1L)).contains("ann"));
  }

  @Test
  void foreignBytesUnderAKeyAreAMiss() {
    table.save(1, "ann");
    table.save(2, "bob");
    SERVER.commands().set(fleet.keyNames().entry("1"), "junk");
    SERVER.commands().set(fleet.keyNames().entry("2"), "");
    var cache = fleet.names().build(table::find);
    assertThat(cache.getAll(List.of(1L, 2L))).isEqualTo(table.rows());
    assertThat(cache.getAll(List.of(1L, 2L))).isEqualTo(table.rows());
    assertThat(table.queries()).isEqualTo(2);
  }

  @Test
  void keysBeyondAsciiAreTracked() {
    var version = new AtomicInteger();
    var caches =
        Stream.generate(
                () ->
                    fleet
                        .client()
                        .cache("größe {1}", String.class, Integer.class)
                        .timeToLive(Fleet.LIFETIME)
                        .build(key -> Optional.of(version.get())))
            .limit(2)
            .toList();
    String key = "日本語 🥫 \r\n";
    Fleet.holdLocally(caches.get(0), key);
    caches.get(1).update(key, version::incrementAndGet);
    Eventually.passes(() -> assertThat(caches.get(0).get(key)).contains(1));
  }

  @Test
  void holderRenewsItsLeaseThroughALongLoad() {
    var cache = fleet.names().leaseTime(Duration.ofMillis(150)).build(table::find);
    String key = fleet.keyNames().entry("1");
    try (var claim = cache.manual().read(1L)) {
      var versions = new HashSet<String>();
      Eventually.holds(() -> versions.add(SERVER.commands().get(key)) && versions.size() > 4);
      claim.fill(Optional.of("ann"));
    }
    assertThat(cache.get(1L)).contains("ann");
  }

  @Test
  void guardRefusesAbsentKeysAndLearnsOfInserts() {
    table.save(1, "ann");
    var caches =
        Stream.generate(
                () ->
                    fleet
                        .names()
                        .bloomGuard(1000, 0.0001, () -> table.rows().keySet().stream())
                        .build(table::find))
            .limit(2)
            .toList();
    assertThat(caches.get(0).rebuildGuard()).isTrue();
    assertThat(caches.get(1).getAll(List.of(1L, 2L, 3L, 4L))).containsOnlyKeys(1L);
    assertThat(table.queries()).isOne();
    caches.get(0).update(2L, () -> table.save(2, "bob"));
    caches.get(0).writeThrough(3L, () -> table.save(3, "cy"));
    assertThat(caches.get(1).getAll(List.of(2L, 3L, 4L))).containsOnlyKeys(2L, 3L);
  }

  @Test
  void guardThatIsEvictedOrLaidOutOtherwiseRefusesNothing() {
    var scans = new CountDownLatch(1);
    Thread test = Thread.currentThread();
    Supplier<Stream<Long>> onlyWhenAsked =
        () -> {
          if (!Thread.currentThread().equals(test)) {
            Threads.await(scans);
          }
          return table.rows().keySet().stream();
        };
    var cache = fleet.names().bloomGuard(1000, 0.0001, onlyWhenAsked).build(table::find);
    var otherRelease = fleet.names().bloomGuard(2000, 0.0001, onlyWhenAsked).build(table::find);
    cache.rebuildGuard();
    otherRelease.update(1L, () -> table.save(1, "ann"));
    assertThat(cache.get(1L)).contains("ann");

    cache.rebuildGuard();
    SERVER.commands().del(fleet.keyNames().pinned("guard"));
    table.save(2, "bob");
    cache.update(3L, () -> table.save(3, "cy"));
    assertThat(cache.getAll(List.of(2L, 3L))).hasSize(2);
  }

  @Test
  void fullServerStillTakesInvalidations() {
    try (var server = TestServer.start();
        var full = Fleet.on(server.url())) {
      var caches =
          Stream.generate(
                  () ->
                      full.names()
                          .allowList(100, () -> table.rows().keySet().stream())
                          .build(table::find))
              .limit(2)
              .toList();
      table.save(1, "old");
      caches.get(0).rebuildGuard();
      Fleet.holdLocally(caches.get(1), 1L);
      server.commands().configSet("maxmemory", "1");
      caches.get(0).update(1L, () -> table.save(1, "new"));
      caches.get(0).update(2L, () -> table.save(2, "inserted"));
      assertThat(caches.get(0).undeliveredInvalidations()).isZero();
      Eventually.passes(
          () -> assertThat(caches.get(1).getAll(List.of(1L, 2L))).isEqualTo(table.rows()));
    }
  }

  @Test
  void generationNeverLooksIdleToAServerThatEvicts() {
    Fleet.holdLocally(fleet.names().build(table::find), 1L);
    SERVER.commands().configResetstat();

    Eventually.holds(() -> !SERVER.commands().info("stats").contains("keyspace_hits:0"));
  }

  @Test
  void serverWithTooManyClientsIsAnOutageAndNoError() {
    try (var server = TestServer.start("maxclients 1")) {
      Larder client = fleet.adopt(fleet.builder().connect(server.url()));
      assertThat(client.isAvailable()).isFalse();

      server.commands().configSet("maxclients", "100");
      Eventually.holds(client::isAvailable);
    }
  }

  @Test
  void wrongPasswordFailsAtStart() {
    try (var server = TestServer.start()) {
      server.commands().configSet("requirepass", "right");
      assertThatThrownBy(() -> Larder.connect(server.url().replace("//", "//wrong@")))
          .hasMessageContaining("WRONGPASS");
      assertThatThrownBy(() -> Larder.connect(server.url())).hasMessageContaining("NOAUTH");
      assertThat(
              fleet
                  .adopt(fleet.builder().connect(server.url().replace("//", "//right@") + "/3"))
                  .isAvailable())
          .isTrue();
    }
  }
}
