package dev.larder.store;

import java.util.BitSet;

/// One aligned mapping, handed out in runs of pages. Its first pages are a header: the chunk's
/// number in its [PageHeap], then a record for each [Slab].
final class Chunk {
  static final long BYTES = 32 << 20;
  static final int HEADER_BYTES = 8 << 10;

  private final long base = SystemMemory.mapAligned(BYTES);
  private final int pageBytes;
  private final int pages;
  private final int headerPages;
  private final BitSet taken;

  /// Free pages that are still resident.
  private final BitSet idle;

  private int takenPages;

  /// No free run is longer than this, which spares most searches that would fail.
  private int longestRunBound;

  Chunk(int number, int pageBytes) {
    this.pageBytes = pageBytes;
    pages = (int) (BYTES / pageBytes);
    headerPages = Math.ceilDiv(HEADER_BYTES, pageBytes);
    longestRunBound = pages - headerPages;
    idle = new BitSet(pages);
    taken = new BitSet(pages + 1);
    // Taken pages at both ends bound every search.
    taken.set(0, headerPages);
    taken.set(pages);
    Memory.expose(base, HEADER_BYTES);
    Memory.putInt(base, number);
  }

  static long baseOf(long address) {
    return address & -BYTES;
  }

  static int numberAt(long address) {
    return Memory.getInt(baseOf(address));
  }

  /// The first page of the lowest free run of that length, or -1.
  int findRun(int length) {
    if (length > longestRunBound) {
      return -1;
    }
    for (int start = taken.nextClearBit(0); start < pages; ) {
      int end = taken.nextSetBit(start);
      if (end - start >= length) {
        return start;
      }
      start = taken.nextClearBit(end);
    }
    longestRunBound = length - 1;
    return -1;
  }

  long addressOf(int page) {
    return base + (long) page * pageBytes;
  }

  /// Takes a run that [#findRun] found, and returns how many of its pages were idle.
  int take(int start, int length) {
    int end = start + length;
    int reused = 0;
    for (int from = idle.nextSetBit(start); from >= 0 && from < end; ) {
      int to = Math.min(idle.nextClearBit(from), end);
      reused += to - from;
      from = to == end ? end : idle.nextSetBit(to);
    }
    taken.set(start, end);
    idle.clear(start, end);
    takenPages += length;
    return reused;
  }

  void giveBack(long address, int length) {
    int start = (int) ((address - base) / pageBytes);
    taken.clear(start, start + length);
    idle.set(start, start + length);
    takenPages -= length;
    longestRunBound =
        Math.max(longestRunBound, taken.nextSetBit(start) - taken.previousSetBit(start) - 1);
  }

  /// Returns the highest idle run, or its last `mostPages`, to the system, and tells how many pages
  /// that was.
  int discardIdleRun(int mostPages) {
    int end = idle.length();
    if (end == 0) {
      return 0;
    }
    int start = Math.max(idle.previousClearBit(end - 1) + 1, end - mostPages);
    idle.clear(start, end);
    SystemMemory.discard(addressOf(start), (long) (end - start) * pageBytes);
    return end - start;
  }

  boolean isUnused() {
    return takenPages == 0 && idle.isEmpty();
  }

  void unmap() {
    Memory.conceal(base, HEADER_BYTES);
    SystemMemory.unmap(base, BYTES);
  }
}
