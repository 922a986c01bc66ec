package dev.larder.store;

import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/// The blocks that [Memory] may touch in checked mode. It spans the process, as addresses do.
final class LiveBlocks {
  private static final class Block {
    final long start;
    final long end;
    volatile boolean live = true;

    Block(long start, long end) {
      this.start = start;
      this.end = end;
    }

    boolean holds(long address, long bytes) {
      return address >= start && bytes >= 0 && address + bytes <= end && live;
    }
  }

  private static final NavigableMap<Long, Block> BY_START = new ConcurrentSkipListMap<>();

  /// The block last seen near an address, which spares most searches. Threads may race to fill it.
  private static final @Nullable Block[] RECENT = new Block[1 << 14];

  private LiveBlocks() {}

  static void add(long address, long bytes) {
    Map.Entry<Long, Block> below = BY_START.lowerEntry(address + bytes);
    if (below != null && below.getValue().end > address) {
      throw violation("overlaps a live block", address, bytes);
    }
    BY_START.put(address, new Block(address, address + bytes));
  }

  static void remove(long address, long bytes) {
    Block block = BY_START.get(address);
    if (block == null || block.end != address + bytes) {
      throw violation("is not a live block of that size", address, bytes);
    }
    block.live = false;
    BY_START.remove(address);
  }

  static void require(long address, long bytes) {
    int slot = Long.hashCode(address >>> 5 ^ address >>> 19) & (RECENT.length - 1);
    Block recent = RECENT[slot];
    if (recent != null && recent.holds(address, bytes)) {
      return;
    }
    Map.Entry<Long, Block> found = BY_START.floorEntry(address);
    if (found == null || !found.getValue().holds(address, bytes)) {
      throw violation("is outside every live block", address, bytes);
    }
    RECENT[slot] = found.getValue();
  }

  static long totalBytes() {
    return BY_START.values().stream().mapToLong(block -> block.end - block.start).sum();
  }

  private static AssertionError violation(String problem, long address, long bytes) {
    return new AssertionError(
        "The range of %d bytes at 0x%x %s".formatted(bytes, address, problem));
  }
}
