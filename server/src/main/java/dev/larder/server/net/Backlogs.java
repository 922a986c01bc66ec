package dev.larder.server.net;

import dev.larder.store.NativeBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/// A loop's spare buffers for [Input]. A large request that reuses one is not copied as its buffer
/// grows, and touches no fresh page.
final class Backlogs implements AutoCloseable {
  private static final long LARGEST_KEPT_BYTES = 4 << 20;
  private static final long KEPT_MILLIS = 500;

  private final ScheduledExecutorService loop;
  private final Deque<NativeBuffer> spares = new ArrayDeque<>();

  /// How many of the oldest spares have not been needed since the last sweep.
  private int unneeded;

  private boolean sweeping;

  Backlogs(ScheduledExecutorService loop) {
    this.loop = loop;
  }

  NativeBuffer take() {
    NativeBuffer buffer = spares.isEmpty() ? new NativeBuffer() : spares.removeLast();
    unneeded = Math.min(unneeded, spares.size());
    return buffer;
  }

  void giveBack(NativeBuffer buffer) {
    if (buffer.capacity() > LARGEST_KEPT_BYTES || loop.isShutdown()) {
      buffer.close();
      return;
    }
    buffer.truncate(0);
    spares.addLast(buffer);
    if (!sweeping) {
      sweep();
    }
  }

  @Override
  public void close() {
    spares.forEach(NativeBuffer::close);
    spares.clear();
  }

  private void sweep() {
    for (; unneeded > 0; unneeded--) {
      spares.removeFirst().close();
    }
    unneeded = spares.size();
    sweeping = unneeded > 0;
    if (sweeping) {
      loop.schedule(this::sweep, KEPT_MILLIS, TimeUnit.MILLISECONDS);
    }
  }
}
