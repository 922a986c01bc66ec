package dev.larder.cache.lock;

import java.time.Duration;
import java.util.Optional;

/// A named lock that processes share. It is not reentrant, not fair, and belongs to no thread.
public interface DistributedLock {
  /// Takes the lock, waiting at most so long for its holder to let go.
  ///
  /// @throws dev.larder.cache.ServerUnavailableException if at the end of that time no majority of
  ///   the lock's servers answers
  Optional<Hold> tryAcquire(Duration maxWait) throws InterruptedException;
}
