package dev.larder.cache.internal.queue;

import dev.larder.cache.ServerUnavailableException;
import dev.larder.cache.internal.lease.Invalidations;
import dev.larder.cache.lock.DistributedLock;
import dev.larder.cache.lock.Hold;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Moves queued writes to the database, whenever this process holds the queue's lock.
public final class Drainer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Drainer.class);

  /// After so many single writes fail in a row, the database itself is the likely cause.
  private static final int FAILURES_BEFORE_PAUSE = 3;

  private final WriteQueue queue;
  private final DistributedLock lock;
  private final Sink sink;
  private final Invalidations invalidations;
  private final int batchSize;
  private final Strikes strikes = new Strikes();
  private final ReentrantLock draining = new ReentrantLock();
  private @Nullable Hold hold;
  private List<QueuedWrite> unreported = List.of();
  private volatile boolean closed;

  /// Returns only once the database has committed all the writes.
  @FunctionalInterface
  public interface Sink {
    void write(List<QueuedWrite> batch) throws Exception;
  }

  public Drainer(
      WriteQueue queue,
      DistributedLock lock,
      Sink sink,
      Invalidations invalidations,
      int batchSize) {
    this.queue = queue;
    this.lock = lock;
    this.sink = sink;
    this.invalidations = invalidations;
    this.batchSize = batchSize;
  }

  /// Writes full batches until the queue runs low or the database fails.
  public void drain() {
    draining.lock();
    try {
      report();
      boolean more = takeTurn();
      while (more) {
        List<QueuedWrite> batch = queue.take(batchSize);
        unreported = batch;
        more = deliver(batch) && batch.size() == batchSize;
        report();
      }
    } finally {
      draining.unlock();
    }
  }

  /// Hands the queue over at once, unless a batch is being written: then the lock runs out.
  @Override
  public void close() {
    closed = true;
    if (draining.tryLock()) {
      try {
        if (hold != null) {
          hold.close();
        }
      } finally {
        draining.unlock();
      }
    }
  }

  /// Owed even after the turn is lost: it is what repairs the writes of a drainer that stalled.
  private void report() {
    if (!unreported.isEmpty()) {
      List<String> requeued = queue.report(unreported);
      unreported = List.of();
      if (!requeued.isEmpty()) {
        LOG.warn(
            "This writer was overtaken, so {} newer writes will be made again", requeued.size());
        invalidations.invalidate(requeued);
      }
    }
  }

  private boolean takeTurn() {
    try {
      if (!closed && !isMyTurn()) {
        hold = lock.tryAcquire(Duration.ZERO).orElse(null);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return isMyTurn();
  }

  private boolean isMyTurn() {
    return !closed && hold != null && hold.isHeld();
  }

  /// Returns whether to go on.
  private boolean deliver(List<QueuedWrite> batch) {
    if (batch.size() > 1 && isMyTurn() && write(batch).isEmpty()) {
      return true;
    }
    int failuresInARow = 0;
    for (QueuedWrite write : batch) {
      if (!isMyTurn() || failuresInARow == FAILURES_BEFORE_PAUSE) {
        return false;
      }
      Optional<Exception> failure = write(List.of(write));
      failure.ifPresent(cause -> setAside(write, cause));
      failuresInARow = failure.isPresent() ? failuresInARow + 1 : 0;
    }
    return failuresInARow == 0;
  }

  private Optional<Exception> write(List<QueuedWrite> batch) {
    try {
      sink.write(batch);
    } catch (Exception e) {
      return Optional.of(e);
    }
    strikes.succeeded(batch);
    // The process that queued a write may have died before it could invalidate.
    if (!invalidations.invalidate(batch.stream().map(QueuedWrite::keyText).toList())) {
      throw new ServerUnavailableException("The batch stays queued until its keys are invalidated");
    }
    queue.remove(batch);
    return Optional.empty();
  }

  private void setAside(QueuedWrite write, Exception cause) {
    if (strikes.isOut(write, cause)) {
      LOG.error(
          "The database keeps refusing the write to {}, which is now a dead letter",
          write.keyText(),
          cause);
      queue.bury(write, cause.toString());
      invalidations.invalidate(List.of(write.keyText()));
    } else {
      if (strikes.isFirstFailureInARow()) {
        LOG.warn("The write to {} failed, and will be tried again", write.keyText(), cause);
      }
      queue.postpone(write);
    }
  }
}
