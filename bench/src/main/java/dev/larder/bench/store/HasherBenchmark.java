package dev.larder.bench.store;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

public class HasherBenchmark extends StoreBenchmark {
  private final long text = zeros(allocator, 1024);

  @Param({"16", "64", "1024"})
  int bytes;

  @Benchmark
  public long hash() {
    return hasher.hash(text, bytes);
  }
}
