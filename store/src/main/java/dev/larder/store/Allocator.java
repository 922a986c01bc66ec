package dev.larder.store;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/// Hands out native memory in 8-byte-aligned blocks, and counts it.
///
/// Small blocks come from slabs, larger ones are runs of pages, and huge ones are mapped alone. A
/// block has no header: its owner passes the size back to free it.
///
/// To compact, call [#startCompaction], pass every block through [#relocate] and store the address
/// that comes back, then call [#finishCompaction]. Other work may go on in between.
public final class Allocator implements AutoCloseable {
  private static final int RUN_PAGE_BYTES = 4 << 10;
  private static final long LARGEST_RUN_BYTES = 8 << 20;

  /// With more than this idle, growing in one place gives back as much in another.
  private static final long IDLE_ALLOWANCE_BYTES = 16 << 20;

  private final PageHeap slabPages = new PageHeap(Slab.BYTES);
  private final PageHeap runPages = new PageHeap(RUN_PAGE_BYTES);
  private final SizeClass[] classes = new SizeClass[BlockSizes.COUNT];
  private long usedBytes;
  private long mappedAloneBytes;

  /// The size of each block that is mapped alone.
  private final Map<Long, Long> mappedAlone = new HashMap<>();

  private long refusalBytes = Long.MAX_VALUE;

  public Allocator() {
    Arrays.setAll(classes, i -> new SizeClass(slabPages, BlockSizes.bytesOf(i)));
  }

  /// The size of the block that serves a request. Any request with the same block size may use it.
  public static long blockBytes(long bytes) {
    return bytes <= BlockSizes.LARGEST
        ? BlockSizes.bytesOf(BlockSizes.classFor(bytes))
        : (bytes + RUN_PAGE_BYTES - 1) & -RUN_PAGE_BYTES;
  }

  /// Returns a block whose content is undefined.
  ///
  /// @throws MemoryRefusedException if the system has no more
  public long allocate(long bytes) {
    assert bytes > 0 : "an empty block";
    long blockBytes = blockBytes(bytes);
    if (blockBytes > refusalBytes - usedBytes) {
      throw new MemoryRefusedException(bytes);
    }
    long block =
        bytes <= BlockSizes.LARGEST
            ? classes[BlockSizes.classFor(bytes)].take()
            : takePages(blockBytes);
    usedBytes += blockBytes;
    Memory.expose(block, blockBytes);
    Memory.poison(block, blockBytes);
    return block;
  }

  /// As [#allocate], for a block of zeros. A huge one takes real memory only as it is written.
  public long allocateZeros(long bytes) {
    long block = allocate(bytes);
    if (blockBytes(bytes) <= LARGEST_RUN_BYTES) {
      Memory.fill(block, bytes, 0);
    } else {
      Memory.unpoison(block, bytes);
    }
    return block;
  }

  public void free(long block, long bytes) {
    long blockBytes = blockBytes(bytes);
    Memory.poison(block, blockBytes);
    Memory.conceal(block, blockBytes);
    usedBytes -= blockBytes;
    if (bytes <= BlockSizes.LARGEST) {
      classes[BlockSizes.classFor(bytes)].giveBack(block);
    } else if (blockBytes <= LARGEST_RUN_BYTES) {
      runPages.giveBack(block, blockBytes);
    } else {
      SystemMemory.unmap(block, blockBytes);
      mappedAloneBytes -= blockBytes;
      mappedAlone.remove(block);
    }
  }

  /// The bytes in live blocks.
  public long usedBytes() {
    return usedBytes;
  }

  /// The bytes in pages that hold live blocks. Those beyond [#usedBytes] are gaps in slabs.
  public long activeBytes() {
    return slabPages.takenBytes() + runPages.takenBytes() + mappedAloneBytes;
  }

  /// The bytes in free pages that have not gone back to the system.
  public long idleBytes() {
    return slabPages.idleBytes() + runPages.idleBytes();
  }

  /// The bytes that a perfect compaction would free.
  public long reclaimableBytes() {
    long bytes = 0;
    for (SizeClass sizeClass : classes) {
      bytes += sizeClass.reclaimableBytes();
    }
    return bytes;
  }

  /// Returns up to about `bytes` of idle pages to the system.
  public void discardIdle(long bytes) {
    (slabPages.idleBytes() > runPages.idleBytes() ? slabPages : runPages).discardIdle(bytes);
  }

  public void startCompaction() {
    for (SizeClass sizeClass : classes) {
      sizeClass.startDraining();
    }
  }

  /// Moves a block off a sparse slab if that helps, and returns its address from now on.
  public long relocate(long block, long bytes) {
    if (bytes > BlockSizes.LARGEST || !Slab.isDraining(Slab.holding(block))) {
      return block;
    }
    long moved = allocate(bytes);
    Memory.copy(block, moved, blockBytes(bytes));
    free(block, bytes);
    return moved;
  }

  public void finishCompaction() {
    for (SizeClass sizeClass : classes) {
      sizeClass.stopDraining();
    }
  }

  /// Acts as a system that has only `bytes` to give, so that tests can make any allocation fail.
  public void refuseBeyond(long bytes) {
    refusalBytes = bytes;
  }

  /// Unmaps everything. In checked mode owners free their blocks first, so that a leak shows.
  @Override
  public void close() {
    slabPages.close();
    runPages.close();
    mappedAlone.forEach(SystemMemory::unmap);
    mappedAlone.clear();
    assert !Memory.CHECKED || usedBytes == 0 : usedBytes + " bytes leaked";
  }

  private long takePages(long bytes) {
    if (idleBytes() > IDLE_ALLOWANCE_BYTES) {
      slabPages.discardIdle(bytes);
    }
    if (bytes <= LARGEST_RUN_BYTES) {
      return runPages.take(bytes);
    }
    long block = SystemMemory.map(bytes);
    mappedAloneBytes += bytes;
    mappedAlone.put(block, bytes);
    return block;
  }
}
