package dev.larder.store;

/// A page cut into blocks of one size. A slab is named by the address of its record, which sits in
/// its chunk's header so that the records of many slabs share the processor's cache.
///
///     0      8          16          20       24           28
///     | next | previous | firstFree | carved | liveBlocks | draining |
///
/// Free blocks form a list of offsets. Those past `carved` have never been touched.
final class Slab {
  static final int BYTES = 128 << 10;

  private static final int NEXT = 0;
  private static final int PREVIOUS = NEXT + Long.BYTES;
  private static final int FIRST_FREE = PREVIOUS + Long.BYTES;
  private static final int CARVED = FIRST_FREE + Integer.BYTES;
  private static final int LIVE_BLOCKS = CARVED + Integer.BYTES;
  private static final int DRAINING = LIVE_BLOCKS + Integer.BYTES;
  private static final int RECORD_BYTES = DRAINING + Integer.BYTES;
  private static final int NO_BLOCK = -1;

  private Slab() {}

  static long create(long page) {
    long slab = holding(page);
    Memory.putInt(slab + FIRST_FREE, NO_BLOCK);
    Memory.putInt(slab + CARVED, 0);
    Memory.putInt(slab + LIVE_BLOCKS, 0);
    setDraining(slab, false);
    return slab;
  }

  static long holding(long block) {
    return Chunk.baseOf(block) + (block & (Chunk.BYTES - 1)) / BYTES * RECORD_BYTES;
  }

  static long page(long slab) {
    return Chunk.baseOf(slab) + (slab & (Chunk.BYTES - 1)) * (BYTES / RECORD_BYTES);
  }

  /// Takes a block from a slab that has room.
  static long take(long slab, int blockBytes) {
    int offset = Memory.getInt(slab + FIRST_FREE);
    if (offset == NO_BLOCK) {
      offset = Memory.getInt(slab + CARVED);
      Memory.putInt(slab + CARVED, offset + blockBytes);
    } else {
      long link = page(slab) + offset;
      Memory.expose(link, Integer.BYTES);
      Memory.putInt(slab + FIRST_FREE, Memory.getInt(link));
      Memory.conceal(link, Integer.BYTES);
    }
    Memory.putInt(slab + LIVE_BLOCKS, liveBlocks(slab) + 1);
    return page(slab) + offset;
  }

  static void giveBack(long slab, long block) {
    Memory.expose(block, Integer.BYTES);
    Memory.putInt(block, Memory.getInt(slab + FIRST_FREE));
    Memory.conceal(block, Integer.BYTES);
    Memory.putInt(slab + FIRST_FREE, (int) (block & (BYTES - 1)));
    Memory.putInt(slab + LIVE_BLOCKS, liveBlocks(slab) - 1);
  }

  static int liveBlocks(long slab) {
    return Memory.getInt(slab + LIVE_BLOCKS);
  }

  static boolean isDraining(long slab) {
    return Memory.getInt(slab + DRAINING) != 0;
  }

  static void setDraining(long slab, boolean draining) {
    Memory.putInt(slab + DRAINING, draining ? 1 : 0);
  }

  static long next(long slab) {
    return Memory.getLong(slab + NEXT);
  }

  /// Puts `slab` in front of the list that starts at `head`, and returns the new head.
  static long link(long head, long slab) {
    Memory.putLong(slab + NEXT, head);
    if (head != 0) {
      Memory.putLong(head + PREVIOUS, slab);
    }
    return slab;
  }

  /// Takes `slab` out of the list that starts at `head`, and returns the new head.
  static long unlink(long head, long slab) {
    long next = next(slab);
    if (slab == head) {
      return next;
    }
    long previous = Memory.getLong(slab + PREVIOUS);
    Memory.putLong(previous + NEXT, next);
    if (next != 0) {
      Memory.putLong(next + PREVIOUS, previous);
    }
    return head;
  }
}
