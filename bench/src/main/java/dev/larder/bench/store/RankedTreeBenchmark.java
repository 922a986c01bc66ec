package dev.larder.bench.store;

import dev.larder.store.Memory;
import dev.larder.store.tree.RankedTree;
import dev.larder.store.tree.TreeCursor;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

public class RankedTreeBenchmark extends StoreBenchmark {
  @Param({"1000", "1000000"})
  int size;

  private final RankedTree tree =
      new RankedTree(allocator, Memory::getLong).moveTo(zeros(allocator, RankedTree.ROOT_BYTES));
  private final TreeCursor cursor = tree.newCursor();

  @Setup
  public void fill() {
    for (int i = 0; i < size; i++) {
      long item = allocator.allocate(Long.BYTES);
      Memory.putLong(item, i);
      tree.append(item);
    }
  }

  @Benchmark
  public long itemAtRank() {
    return cursor.seekRank(random.nextInt(size)).item();
  }

  @Benchmark
  public long rankOfKey() {
    return cursor.seek(random.nextInt(size), _ -> false).rank();
  }

  @Benchmark
  public void removeAndInsertElsewhere() {
    long item = cursor.seekRank(random.nextInt(size)).item();
    tree.remove(cursor);
    long key = random.nextInt(size);
    Memory.putLong(item, key);
    tree.insert(cursor.seek(key, _ -> false), item);
  }
}
