package dev.larder.cache;

import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.function.LongConsumer;

/// Reads keys through a cache in small, evenly spaced batches.
final class WarmUp {
  private static final int MAX_BATCH = 100;
  private static final int BATCHES_PER_SECOND = 10;

  private WarmUp() {}

  static <K> void run(
      Cache<K, ?> cache, Iterable<? extends K> keys, int keysPerSecond, LongConsumer progress) {
    Require.positive("keysPerSecond", keysPerSecond);
    int batchSize = Math.max(1, Math.min(MAX_BATCH, keysPerSecond / BATCHES_PER_SECOND));
    Duration period = Duration.ofSeconds(batchSize).dividedBy(keysPerSecond);
    var pace =
        RateLimiter.of(
            cache.name(),
            RateLimiterConfig.custom()
                .limitForPeriod(1)
                .limitRefreshPeriod(period)
                .timeoutDuration(Duration.ofMinutes(1))
                .build());
    long done = 0;
    for (Iterator<? extends K> rest = keys.iterator(); rest.hasNext(); ) {
      var batch = new ArrayList<K>(batchSize);
      while (batch.size() < batchSize && rest.hasNext()) {
        batch.add(rest.next());
      }
      if (!pace.acquirePermission() || Thread.currentThread().isInterrupted()) {
        throw new LoadException(new InterruptedException());
      }
      cache.getAll(batch);
      done += batch.size();
      progress.accept(done);
    }
  }
}
