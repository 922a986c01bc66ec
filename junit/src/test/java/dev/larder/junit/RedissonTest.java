package dev.larder.junit;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RMapCache;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.api.map.event.EntryUpdatedListener;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

@SuppressWarnings("LockNotBeforeTry") // The server is emptied before each test.
@EmbeddedLarder
class RedissonTest {
  private static final long OTHER_THREAD = -1;

  private static RedissonClient redisson;

  @BeforeAll
  static void connect(TestLarder larder) {
    var config = new Config().setCodec(StringCodec.INSTANCE).setNettyThreads(2);
    config
        .useSingleServer()
        .setAddress(larder.url())
        .setConnectionMinimumIdleSize(1)
        .setConnectTimeout(60_000)
        .setTimeout(60_000);
    redisson = Redisson.create(config);
  }

  @AfterAll
  static void disconnect() {
    redisson.shutdown();
  }

  @Test
  void aLockIsReentrantAndPassesToItsWaiter() throws Exception {
    RLock lock = redisson.getLock("lock");
    lock.lock(1, HOURS);
    lock.lock(1, HOURS);
    assertThat(lock.getHoldCount()).isEqualTo(2);
    assertThat(lock.tryLockAsync(OTHER_THREAD).get()).isFalse();

    var waiter = lock.lockAsync(1, HOURS, OTHER_THREAD);
    lock.unlock();
    lock.unlock();
    waiter.get(1, MINUTES);
    assertThat(lock.isHeldByThread(OTHER_THREAD)).isTrue();
  }

  @Test
  void aLockEndsWithItsLease(TestLarder larder) {
    RLock lock = redisson.getFairLock("fair");
    lock.lock(1, HOURS);
    assertThat(lock.isLocked()).isTrue();

    larder.advance(Duration.ofMinutes(61));
    assertThat(lock.isLocked()).isFalse();
  }

  @Test
  void aMapCacheKeepsItsSizeAndTellsOfChanges() throws Exception {
    RMapCache<String, String> map = redisson.getMapCache("map");
    var updated = new CompletableFuture<String>();
    map.addListener(
        (EntryUpdatedListener<String, String>)
            event -> updated.complete(event.getOldValue() + " to " + event.getValue()));

    map.put("a", "1", 1, HOURS);
    assertThat(map.put("a", "2", 1, HOURS, 1, HOURS)).isEqualTo("1");
    assertThat(updated.get(1, MINUTES)).isEqualTo("1 to 2");
    assertThat(map.readAllMap()).isEqualTo(Map.of("a", "2"));
    assertThat(map.remainTimeToLive("a")).isBetween(MINUTES.toMillis(50), HOURS.toMillis(1));

    map.clear();
    map.setMaxSize(2);
    Stream.of("x", "y", "z").forEach(key -> map.fastPut(key, key));
    assertThat(map).hasSize(2).containsEntry("z", "z");
  }

  @Test
  void aRateLimiterRunsOutOfPermits() {
    RRateLimiter limiter = redisson.getRateLimiter("limiter");
    limiter.trySetRate(RateType.OVERALL, 3, Duration.ofHours(1));

    assertThat(limiter.tryAcquire(2)).isTrue();
    assertThat(limiter.tryAcquire(2)).isFalse();
    assertThat(limiter.availablePermits()).isOne();
  }
}
