package dev.larder.bench.store;

import dev.larder.store.Bytes;
import dev.larder.store.table.PackedTable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

public class PackedTableBenchmark extends StoreBenchmark {
  @Param({"1000", "1000000"})
  int size;

  private final PackedTable table =
      new PackedTable(allocator, hasher, random::nextLong)
          .moveTo(zeros(allocator, PackedTable.ROOT_BYTES));

  @Setup
  public void fill() {
    for (int i = 0; i < size; i++) {
      Bytes key = key(i);
      table.put(key, key);
    }
  }

  @Benchmark
  public long find() {
    return table.find(key(random.nextInt(size)));
  }

  @Benchmark
  public boolean removeAndPut() {
    Bytes key = key(random.nextInt(size));
    return table.remove(key) && table.put(key, key);
  }
}
