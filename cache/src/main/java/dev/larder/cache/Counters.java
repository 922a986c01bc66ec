package dev.larder.cache;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.concurrent.atomic.LongAdder;

/// How often each [CacheEvent] has happened in one cache.
final class Counters {
  private final EnumMap<CacheEvent, LongAdder> byEvent = new EnumMap<>(CacheEvent.class);

  Counters() {
    for (CacheEvent event : CacheEvent.values()) {
      byEvent.put(event, new LongAdder());
    }
  }

  LongAdder of(CacheEvent event) {
    return requireNonNull(byEvent.get(event));
  }

  void count(CacheEvent event) {
    of(event).increment();
  }
}
