package dev.larder.store;

import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/// The blocks that [Memory] may touch in checked mode. It spans the process, as addresses do.
final class LiveBlocks {
  private static final NavigableMap<Long, Long> END_BY_START = new ConcurrentSkipListMap<>();

  private LiveBlocks() {}

  static void add(long address, long bytes) {
    Map.Entry<Long, Long> below = END_BY_START.lowerEntry(address + bytes);
    if (below != null && below.getValue() > address) {
      throw violation("overlaps a live block", address, bytes);
    }
    END_BY_START.put(address, address + bytes);
  }

  static void remove(long address, long bytes) {
    if (!END_BY_START.remove(address, address + bytes)) {
      throw violation("is not a live block of that size", address, bytes);
    }
  }

  static void require(long address, long bytes) {
    Map.Entry<Long, Long> block = END_BY_START.floorEntry(address);
    if (bytes < 0 || block == null || address + bytes > block.getValue()) {
      throw violation("is outside every live block", address, bytes);
    }
  }

  private static AssertionError violation(String problem, long address, long bytes) {
    return new AssertionError(
        "The range of %d bytes at 0x%x %s".formatted(bytes, address, problem));
  }
}
