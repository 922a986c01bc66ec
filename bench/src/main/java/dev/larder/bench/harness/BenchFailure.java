package dev.larder.bench.harness;

/// Something went wrong that makes the figures worthless.
public final class BenchFailure extends RuntimeException {
  public BenchFailure(String message) {
    super(message);
  }
}
