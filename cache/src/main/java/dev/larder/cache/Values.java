package dev.larder.cache;

import dev.larder.cache.codec.Codec;
import dev.larder.cache.internal.lease.Content;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Encodes and decodes the values of one cache. A failure costs the caching, never the read.
final class Values<V> {
  private static final Logger LOG = LoggerFactory.getLogger(Cache.class);

  private final AtomicBoolean warned = new AtomicBoolean();
  private final String cacheName;
  private final Codec<V> codec;
  private final Counters counters;

  Values(String cacheName, Codec<V> codec, Counters counters) {
    this.cacheName = cacheName;
    this.codec = codec;
    this.counters = counters;
  }

  byte @Nullable [] tryEncode(V value) {
    try {
      return codec.encode(value);
    } catch (RuntimeException e) {
      counters.count(CacheEvent.CODEC_FAILURE);
      if (warned.compareAndSet(false, true)) {
        LOG.error(
            "Cache {} cannot encode a value, so such values are loaded on every read",
            cacheName,
            e);
      }
      return null;
    }
  }

  /// Returns what the content says, or null if it says nothing that can be read.
  Probe.@Nullable Reserve<V> tryDecode(Content content, long now) {
    try {
      return content.isAnswer()
          ? new Probe.Reserve<>(decode(content), now >= content.expiresAt())
          : null;
    } catch (RuntimeException e) {
      counters.count(CacheEvent.CODEC_FAILURE);
      LOG.debug("Cache {} cannot decode an entry, which counts as a miss", cacheName, e);
      return null;
    }
  }

  Optional<V> decode(Content content) {
    return content.kind() == Content.Kind.PRESENT
        ? Optional.of(codec.decode(content.payload()))
        : Optional.empty();
  }
}
