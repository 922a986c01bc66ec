package dev.larder.cache.internal.redis;

import io.lettuce.core.RedisURI;
import java.util.List;

/// The primary of a run of Cluster slots. A lone primary has them all.
record SlotRange(int first, int last, RedisURI primary) {
  static final int SLOTS = 16_384;

  static List<SlotRange> allAt(RedisURI primary) {
    return List.of(new SlotRange(0, SLOTS - 1, primary));
  }
}
