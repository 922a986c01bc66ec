package dev.larder.cache.spring;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code larder.*} properties.
 *
 * @param localOnly Whether to cache in this process alone, with no server.
 * @param namespace Keeps this application's caches apart from others on the server. By default
 *     spring.cache.redis.key-prefix.
 * @param timeout Longest wait for one reply from the server. By default 500ms.
 * @param keepEntriesAcrossRestarts Whether to trust entries after a restart or failover of the
 *     server, which may bring evicted ones back.
 * @param defaults Settings of every cache.
 * @param caches Settings of single caches, by name.
 */
@ConfigurationProperties(prefix = "larder", ignoreUnknownFields = false)
public record LarderProperties(
    boolean localOnly,
    @Nullable String namespace,
    @Nullable Duration timeout,
    boolean keepEntriesAcrossRestarts,
    @NestedConfigurationProperty @DefaultValue CacheSettings defaults,
    @DefaultValue Map<String, CacheSettings> caches) {}
