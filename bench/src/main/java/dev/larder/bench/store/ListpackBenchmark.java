package dev.larder.bench.store;

import dev.larder.store.packed.Element;
import dev.larder.store.packed.Listpack;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

public class ListpackBenchmark extends StoreBenchmark {
  @Param({"10", "128"})
  int size;

  private long pack;

  @Setup
  public void fill() {
    pack = zeros(allocator, Listpack.EMPTY_BYTES + size * Element.bytesFor(key(0)));
    Listpack.create(pack);
    for (int i = 0; i < size; i++) {
      Listpack.insert(pack, Listpack.end(pack), key(i));
    }
  }

  @Benchmark
  public long find() {
    return Listpack.find(pack, Listpack.first(pack), key(random.nextInt(size)), 1);
  }

  @Benchmark
  public long seek() {
    return Listpack.seek(pack, random.nextInt(size));
  }
}
