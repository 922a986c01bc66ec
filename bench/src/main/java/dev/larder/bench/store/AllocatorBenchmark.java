package dev.larder.bench.store;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

public class AllocatorBenchmark extends StoreBenchmark {
  private static final int LIVE_BLOCKS = 50_000;

  @Param({"128", "4096"})
  int mostBytes;

  private final long[] blocks = new long[LIVE_BLOCKS];
  private final int[] sizes = new int[LIVE_BLOCKS];

  @Setup
  public void fill() {
    for (int i = 0; i < LIVE_BLOCKS; i++) {
      allocateAt(i);
    }
  }

  @Benchmark
  public void freeAndAllocateAnotherSize() {
    int i = random.nextInt(LIVE_BLOCKS);
    allocator.free(blocks[i], sizes[i]);
    allocateAt(i);
  }

  private void allocateAt(int i) {
    sizes[i] = random.nextInt(16, mostBytes);
    blocks[i] = allocator.allocate(sizes[i]);
  }
}
