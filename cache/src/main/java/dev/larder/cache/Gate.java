package dev.larder.cache;

import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// Bounds the loads that one cache runs at once in this process.
final class Gate {
  private final Set<Object> inside = ConcurrentHashMap.newKeySet();
  private final Bulkhead bulkhead;

  interface Pass extends AutoCloseable {
    @Override
    void close();
  }

  Gate(String cacheName, int maxLoads, Duration maxWait) {
    bulkhead =
        Bulkhead.of(
            cacheName,
            BulkheadConfig.custom().maxConcurrentCalls(maxLoads).maxWaitDuration(maxWait).build());
  }

  /// Waits for room. A load made from within another shares its place, or the two could deadlock.
  Pass enter(Caller caller) {
    if (inside.contains(caller.owner())) {
      return () -> {};
    }
    if (!bulkhead.tryAcquirePermission()) {
      if (Thread.currentThread().isInterrupted()) {
        throw new LoadException(new InterruptedException());
      }
      BulkheadConfig limits = bulkhead.getBulkheadConfig();
      throw new OverloadedException(
          "Cache %s had %d loads running for all of %s. Raise maxConcurrentLoads or maxWait, or set whenOverloaded."
              .formatted(
                  bulkhead.getName(), limits.getMaxConcurrentCalls(), limits.getMaxWaitDuration()));
    }
    inside.add(caller.owner());
    return () -> {
      inside.remove(caller.owner());
      bulkhead.onComplete();
    };
  }
}
