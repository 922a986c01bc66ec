package dev.larder.cache;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.larder.cache.internal.lease.Content;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/// Decides when a freshly loaded row is refreshed, and when it expires.
final class Lifetimes<K> {
  /// An entry that never expires is still dropped if nobody reads it for this long. Otherwise those
  /// that a clear leaves behind would stay on the server for good.
  private static final long IDLE_LIMIT_MILLIS = Duration.ofDays(30).toMillis();

  private static final int MAX_COUNTED_KEYS = 10_000;

  /// A refresh begins at least this many load times before the entry expires.
  private static final int LOAD_TIMES_AHEAD = 3;

  private final Settings settings;
  private final RandomGenerator random;
  private final @Nullable Map<K, LongAdder> readsSinceLoad;

  /// @param hotReads how many reads between two loads make a key hot; zero if none does
  record Settings(
      Duration timeToLive,
      Duration absentTimeToLive,
      double jitter,
      double refreshAhead,
      boolean neverExpire,
      int hotReads,
      Duration hotTimeToLive) {}

  Lifetimes(Settings settings, RandomGenerator random) {
    this.settings = settings;
    this.random = random;
    readsSinceLoad =
        settings.hotReads() == 0
            ? null
            : Caffeine.newBuilder().maximumSize(MAX_COUNTED_KEYS).<K, LongAdder>build().asMap();
  }

  void noteRead(K key) {
    if (readsSinceLoad != null) {
      readsSinceLoad.computeIfAbsent(key, unused -> new LongAdder()).increment();
    }
  }

  Content absent(long now, long loadMillis) {
    return expiring(
        Content.Kind.ABSENT, new byte[0], now, jittered(settings.absentTimeToLive()), loadMillis);
  }

  Content present(K key, byte[] payload, long now, long loadMillis) {
    long life = jittered(wasHot(key) ? settings.hotTimeToLive() : settings.timeToLive());
    return settings.neverExpire()
        ? new Content(
            Content.Kind.PRESENT, now, now + life, now + life + IDLE_LIMIT_MILLIS, payload)
        : expiring(Content.Kind.PRESENT, payload, now, life, loadMillis);
  }

  private Content expiring(
      Content.Kind kind, byte[] payload, long now, long life, long loadMillis) {
    long ahead = (long) (life * settings.refreshAhead());
    if (ahead > 0) {
      ahead = Math.max(ahead, Math.min(LOAD_TIMES_AHEAD * loadMillis, life / 2));
    }
    return new Content(kind, now, now + life - ahead, now + life, payload);
  }

  private long jittered(Duration life) {
    return life.toMillis() - (long) (life.toMillis() * settings.jitter() * random.nextDouble());
  }

  private boolean wasHot(K key) {
    LongAdder reads = readsSinceLoad == null ? null : readsSinceLoad.remove(key);
    return reads != null && reads.sum() >= settings.hotReads();
  }
}
