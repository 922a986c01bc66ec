package dev.larder.cache.spring;

import dev.larder.cache.Larder;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/// Reports an outage as `DEGRADED`, which leaves the application's overall status alone. It still
/// answers rightly, and taking every instance out of service would make the outage total.
record LarderHealthIndicator(Larder larder, LarderCacheManager caches) implements HealthIndicator {
  @Override
  public Health health() {
    return (larder.isAvailable() ? Health.up() : Health.status("DEGRADED"))
        .withDetail("undeliveredInvalidations", caches.undeliveredInvalidations())
        .build();
  }
}
