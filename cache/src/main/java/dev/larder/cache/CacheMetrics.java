package dev.larder.cache;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Locale;

/// Publishes a cache's counts to Micrometer, which you must have on the class path.
public final class CacheMetrics implements MeterBinder {
  private final Cache<?, ?> cache;
  private final Tags tags;

  public CacheMetrics(Cache<?, ?> cache, Tag... tags) {
    this.cache = cache;
    this.tags = Tags.of(tags).and("cache", cache.name());
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    for (CacheEvent event : CacheEvent.values()) {
      FunctionCounter.builder("larder.cache.events", cache, counted -> counted.count(event))
          .tags(tags.and("event", event.name().toLowerCase(Locale.ROOT)))
          .register(registry);
    }
    Gauge.builder("larder.cache.undelivered", cache, Cache::undeliveredInvalidations)
        .description("Invalidations that the server has yet to hear of")
        .tags(tags)
        .register(registry);
  }
}
