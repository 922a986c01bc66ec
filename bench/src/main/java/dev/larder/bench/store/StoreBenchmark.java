package dev.larder.bench.store;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.Memory;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/// The settings and the native memory that the benchmarks share.
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public abstract class StoreBenchmark {
  static final int KEY_BYTES = 16;

  final Allocator allocator = new Allocator();
  final SplittableRandom random = new SplittableRandom(1);
  final Hasher hasher = new Hasher(random);
  private final Bytes key = new Bytes().moveTo(zeros(allocator, KEY_BYTES), KEY_BYTES);

  @TearDown
  public void close() {
    allocator.close();
  }

  /// The key with this number, valid until the next call.
  final Bytes key(long number) {
    Memory.putLong(key.address() + Long.BYTES, number);
    return key;
  }

  static long zeros(Allocator allocator, int bytes) {
    long block = allocator.allocate(bytes);
    Memory.fill(block, bytes, 0);
    return block;
  }
}
