package dev.larder.bench.store;

import dev.larder.store.Bytes;
import dev.larder.store.index.HashIndex;
import dev.larder.store.index.IndexContext;
import dev.larder.store.index.KeyRecord;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

public class HashIndexBenchmark extends StoreBenchmark {
  @Param({"1000", "1000000"})
  int size;

  private final HashIndex index =
      new HashIndex(new IndexContext(allocator, hasher, 0, _ -> HashIndex.NEVER))
          .moveTo(zeros(allocator, HashIndex.ROOT_BYTES));

  @Setup
  public void fill() {
    for (int i = 0; i < size; i++) {
      Bytes key = key(i);
      long member = allocator.allocate(KeyRecord.bytesFor(KEY_BYTES));
      KeyRecord.write(member, key);
      index.insert(hasher.hash(key), member, HashIndex.NEVER);
    }
  }

  @Benchmark
  public long findPresent() {
    Bytes key = key(random.nextInt(size));
    return index.find(hasher.hash(key), key);
  }

  @Benchmark
  public long findAbsent() {
    Bytes key = key((long) size + random.nextInt(size));
    return index.find(hasher.hash(key), key);
  }

  @Benchmark
  public void removeAndInsert() {
    Bytes key = key(random.nextInt(size));
    long hash = hasher.hash(key);
    long slot = index.find(hash, key);
    long member = HashIndex.memberAt(slot);
    index.remove(slot, hash);
    index.insert(hash, member, HashIndex.NEVER);
  }
}
