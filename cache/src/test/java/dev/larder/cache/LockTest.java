package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.cache.lock.DistributedLock;
import dev.larder.cache.lock.Hold;
import dev.larder.cache.testing.Eventually;
import dev.larder.cache.testing.Link;
import dev.larder.cache.testing.TestServer;
import dev.larder.cache.testing.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LockTest {
  private static final Duration LONG = Eventually.LIMIT;

  @AutoClose private final TestServer server = TestServer.start();
  @AutoClose private final Fleet fleet = Fleet.on(server.url());
  private final String key = fleet.keyNames().pinned("lock");

  @Test
  void holdersTakeTurnsWithRisingTokens() {
    assertExclusive(Stream.generate(() -> fleet.client().lock("names", LONG)).limit(4).toList());
  }

  @Test
  void holdIsRenewedUntilItIsClosed() throws InterruptedException {
    var lock = fleet.client().lock("names", Duration.ofSeconds(6));
    try (Hold hold = lock.tryAcquire(Duration.ZERO).orElseThrow()) {
      long firstDeadline = server.commands().pexpiretime(key);
      Eventually.holds(() -> server.commands().pexpiretime(key) > firstDeadline);
      assertThat(hold.isHeld()).isTrue();
      assertThat(lock.tryAcquire(Duration.ofMillis(20))).isEmpty();
      hold.close();
      assertThat(hold.isHeld()).isFalse();
      assertThat(server.commands().exists(key)).isZero();
      assertThat(hold.whenLost().toCompletableFuture()).isNotDone();
    }
  }

  @Test
  void holderHearsThatItsLockWasTakenAndDoesNotReleaseTheNext() throws InterruptedException {
    Hold first = fleet.client().lock("names", Duration.ofSeconds(1)).tryAcquire(LONG).orElseThrow();
    server.commands().del(key);
    Hold second = fleet.client().lock("names", LONG).tryAcquire(LONG).orElseThrow();
    assertThat(first.whenLost()).succeedsWithin(LONG);
    assertThat(first.isHeld()).isFalse();
    first.close();
    assertThat(server.commands().exists(key)).isOne();
    assertThat(second.fencingToken()).isGreaterThan(first.fencingToken());
  }

  @Test
  void holderHearsThatItsClientHasClosedAndTheLockIsLeftToRunOut() throws InterruptedException {
    Larder client = fleet.client();
    Hold hold = client.lock("names", LONG).tryAcquire(LONG).orElseThrow();

    client.close();
    assertThat(hold.whenLost().toCompletableFuture()).isCompleted();
    assertThat(hold.isHeld()).isFalse();
    assertThat(server.commands().exists(key)).isOne();
  }

  @Test
  void holderThatIsCutOffLetsGoBeforeTheNextTakesOver() throws InterruptedException {
    try (var link = new Link(server)) {
      Hold first =
          fleet
              .adopt(fleet.builder().connect(link.url()))
              .lock("names", Duration.ofSeconds(1))
              .tryAcquire(LONG)
              .orElseThrow();
      link.freeze();
      assertThat(fleet.client().lock("names", LONG).tryAcquire(LONG)).isPresent();
      assertThat(first.isHeld()).isFalse();
      assertThat(first.whenLost()).succeedsWithin(LONG);
    }
  }

  @Test
  void redlockSurvivesAMinorityAndKeepsItsTokensRising() throws InterruptedException {
    try (var second = TestServer.start();
        var third = TestServer.start()) {
      Supplier<DistributedLock> contender =
          () ->
              Larder.redlock(
                  Stream.of(server, second, third)
                      .map(one -> fleet.adopt(fleet.builder().connect(one.url())))
                      .toList(),
                  "names",
                  LONG);
      var locks = List.of(contender.get(), contender.get());
      assertExclusive(locks);

      // One server's clock was far ahead. Its token must bind the others after it has gone.
      long farAhead = 8_000_000_000_000_000L;
      third.commands().set(fleet.keyNames().pinned("lock-fence"), String.valueOf(farAhead));
      locks.get(0).tryAcquire(LONG).orElseThrow().close();
      third.kill();
      try (Hold hold = locks.get(1).tryAcquire(LONG).orElseThrow()) {
        assertThat(hold.fencingToken()).isEqualTo(farAhead + 2);
        assertThat(locks.get(0).tryAcquire(Duration.ZERO)).isEmpty();
      }

      second.kill();
      assertThatThrownBy(() -> locks.get(0).tryAcquire(Duration.ZERO))
          .isInstanceOf(ServerUnavailableException.class)
          .hasMessageContaining("1 of the lock's 3");
      assertThat(server.commands().exists(key)).as("the lone grant is released").isZero();
    }
  }

  private static void assertExclusive(List<DistributedLock> locks) {
    var inside = new AtomicInteger();
    var tokens = new CopyOnWriteArrayList<Long>();
    Threads.joinAll(
        Threads.startAll(
            2 * locks.size(),
            thread -> {
              for (int round = 0; round < 10; round++) {
                try (Hold hold =
                    Threads.unchecked(() -> locks.get(thread / 2).tryAcquire(LONG).orElseThrow())) {
                  assertThat(inside.incrementAndGet()).isOne();
                  tokens.add(hold.fencingToken());

                  inside.decrementAndGet();
                }
              }
              return true;
            }));
    assertThat(tokens).hasSize(20 * locks.size()).isSorted().doesNotHaveDuplicates();
  }
}
