package dev.larder.cache.lock;

import java.util.concurrent.CompletionStage;

/// One holding of a lock. It is renewed in the background until it is closed or lost.
public interface Hold extends AutoCloseable {
  /// A number above that of every earlier hold. A process can be paused at any moment, so only a
  /// resource that refuses lower tokens is safe from a holder that has lost the lock unawares.
  long fencingToken();

  /// False once closed, taken away, or not renewed in time.
  boolean isHeld();

  /// Completes if the lock is lost, or its client is closed, before the hold is closed.
  CompletionStage<Void> whenLost();

  /// Releases the lock. If its servers cannot be reached, it runs out by itself.
  @Override
  void close();
}
