package dev.larder.server.admin;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A figure that is dear to read, and so is read at most ten times a second.
final class Recent<T> {
  private static final long LIFETIME_NANOS = Duration.ofMillis(100).toNanos();

  private final Supplier<T> source;
  private @Nullable T value;
  private long readAtNanos;

  Recent(Supplier<T> source) {
    this.source = source;
  }

  T get() {
    long now = System.nanoTime();
    if (value == null || now - readAtNanos >= LIFETIME_NANOS) {
      value = source.get();
      readAtNanos = now;
    }
    return value;
  }
}
