package dev.larder.server.net;

import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/// The one lock around the engine.
public final class EngineLock {
  /// A batch holds the lock for less time than parking a thread and waking it takes.
  private static final long SPIN_NANOS = 20_000;

  private static final long HANDOVER_NANOS = 10_000;

  private final ReentrantLock lock = new ReentrantLock();
  private long takenAtNanos;
  private long heldNanos;

  public void run(Runnable action) {
    lock();
    try {
      action.run();
    } finally {
      unlock();
    }
  }

  public <T> T get(Supplier<T> query) {
    lock();
    try {
      return query.get();
    } finally {
      unlock();
    }
  }

  /// For a thread that takes the lock over and over, which would keep it from one that is still
  /// waking up for it.
  public void giveWay() {
    if (lock.hasQueuedThreads()) {
      LockSupport.parkNanos(HANDOVER_NANOS);
    }
  }

  /// The time for which threads have held it, up to the present hold.
  public long heldNanos() {
    return heldNanos;
  }

  void lock() {
    acquire();
    if (lock.getHoldCount() == 1) {
      takenAtNanos = System.nanoTime();
    }
  }

  void unlock() {
    if (lock.getHoldCount() == 1) {
      heldNanos += System.nanoTime() - takenAtNanos;
    }
    lock.unlock();
  }

  @SuppressWarnings("LockNotBeforeTry")
  private void acquire() {
    if (lock.tryLock()) {
      return;
    }
    for (long start = System.nanoTime(); System.nanoTime() - start < SPIN_NANOS; ) {
      Thread.onSpinWait();
      if (!lock.isLocked() && lock.tryLock()) {
        return;
      }
    }
    lock.lock();
  }
}
