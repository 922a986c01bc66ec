package dev.larder.cache.spring;

import dev.larder.cache.CacheBuilder;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/**
 * The properties of one cache, or the defaults of all.
 *
 * @param timeToLive Longest that a value is served. By default spring.cache.redis.time-to-live, or
 *     else 10m.
 * @param absentTimeToLive How long a null or an empty Optional is cached. By default 30s.
 * @param jitter Largest share by which a lifetime is cut at random. By default 0.1.
 * @param refreshAhead Last share of a lifetime, in which one caller reloads while others are
 *     served. By default 0.1.
 * @param localTierSize Encoded size of the entries kept in this process; 0 for none. By default
 *     32MB.
 * @param shareValues Whether callers promise never to change a value, so that all may get the same
 *     object.
 * @param leaseTime How long others wait for a loading process that has died. By default 3s.
 * @param maxWait Longest wait for another caller's load, or for room to load. By default 10s.
 * @param maxConcurrentLoads Most calls of cached methods that run at once. By default 64.
 */
public record CacheSettings(
    @Nullable Duration timeToLive,
    @Nullable Duration absentTimeToLive,
    @Nullable Double jitter,
    @Nullable Double refreshAhead,
    @Nullable DataSize localTierSize,
    @Nullable Boolean shareValues,
    @Nullable Duration leaseTime,
    @Nullable Duration maxWait,
    @Nullable Integer maxConcurrentLoads) {

  /// Applies each setting from here if it is set, and otherwise from the defaults.
  void applyTo(CacheBuilder<?, ?> builder, CacheSettings defaults) {
    either(timeToLive, defaults.timeToLive).ifPresent(builder::timeToLive);
    either(absentTimeToLive, defaults.absentTimeToLive).ifPresent(builder::absentTimeToLive);
    either(jitter, defaults.jitter).ifPresent(builder::jitter);
    either(refreshAhead, defaults.refreshAhead).ifPresent(builder::refreshAhead);
    either(localTierSize, defaults.localTierSize)
        .map(DataSize::toBytes)
        .ifPresent(builder::localTierBytes);
    either(leaseTime, defaults.leaseTime).ifPresent(builder::leaseTime);
    either(maxWait, defaults.maxWait).ifPresent(builder::maxWait);
    either(maxConcurrentLoads, defaults.maxConcurrentLoads).ifPresent(builder::maxConcurrentLoads);
    if (either(shareValues, defaults.shareValues).orElse(false)) {
      builder.shareValues();
    }
  }

  private static <T> Optional<T> either(@Nullable T own, @Nullable T fallback) {
    return Optional.ofNullable(own != null ? own : fallback);
  }
}
