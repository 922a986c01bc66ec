package dev.larder.server.aof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.engine.Engine;
import dev.larder.engine.client.Hold;
import dev.larder.engine.keyspace.EffectSink;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.server.config.FileErrors;
import dev.larder.server.disk.Disk;
import dev.larder.server.settings.LogSettings;
import dev.larder.server.settings.LogSettings.Fsync;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.NativeBuffer;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Appends the effect stream to one file. Event loops write to it before they send replies, and its
/// own thread or an idle loop flushes it to the disk, once for all who wait.
final class Appender implements EffectSink, Hold {
  private static final long SYNC_EVERY_NANOS = 1_000_000_000;
  private static final long RETRY_EVERY_NANOS = 100_000_000;

  /// Effects that no reply depends on, such as expiry's, wait for the thread up to this size.
  private static final long MOST_IDLE_BYTES = 1 << 20;

  /// While writing fails, a primary's stream still comes. Beyond this it is left to a rewrite.
  private static final long MOST_STRANDED_BYTES = 256 << 20;

  private final Engine engine;
  private final Keyspace keyspace;
  private final LogSettings settings;
  private final Disk.File file;
  private final Runnable onProgress;
  private final Unwritten unwritten = new Unwritten();

  private final Object writing = new Object();
  private final Object syncing = new Object();

  /// Offsets in the effect stream.
  private volatile long published;

  private volatile long written;
  private volatile long synced;

  private volatile @Nullable Thread thread;
  private volatile boolean binding;
  private volatile boolean hurried;
  private volatile boolean stopped;
  private volatile @Nullable String writeFailure;
  private volatile @Nullable String loss;
  private long syncedBytes;
  private long notedSecond = Long.MIN_VALUE;

  /// Takes the file over, which must be all on the disk.
  ///
  /// @param onProgress is called without the engine lock when its offsets or its failure may have
  ///   changed
  Appender(Engine engine, LogSettings settings, Disk.File file, Runnable onProgress) {
    this.engine = engine;
    this.settings = settings;
    this.file = file;
    this.onProgress = onProgress;
    keyspace = engine.keyspace();
  }

  /// Appends every effect from now on. Needs the engine lock.
  void follow() {
    synchronized (syncing) {
      synchronized (writing) {
        published = keyspace.effects().offset();
        written = published;
        synced = published;
      }
    }
    keyspace.effects().subscribe(this);
    engine.sessions().holds().set(this, true);
  }

  /// Makes replies wait for it from now on, since a restart may read it.
  void bind() {
    binding = true;
  }

  boolean isBinding() {
    return binding;
  }

  /// Closes the file soon, without a [#flush]. Needs the engine lock.
  void stop() {
    keyspace.effects().unsubscribe(this);
    engine.sessions().holds().set(this, false);
    stopped = true;
    LockSupport.unpark(thread);
  }

  @Override
  public void accept(long address, long bytes) {
    if (loss != null) {
      return;
    }
    try {
      if (settings.notesTime) {
        noteTime();
      }
      unwritten.add(address, bytes);
    } catch (MemoryRefusedException e) {
      lose(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void prepare() {
    long offset = keyspace.effects().offset();
    if (offset != published) {
      unwritten.publish();
      published = offset;
    }
  }

  /// Sees to the effects that no event loop delivers. Needs the engine lock.
  void keepUp() {
    prepare();
    if (published == written || loss != null) {
      return;
    }
    String reason = writeFailure;
    if (reason != null && unwritten.bytes() > MOST_STRANDED_BYTES) {
      lose(reason);
    } else if (reason == null && (isEager() || unwritten.bytes() > MOST_IDLE_BYTES)) {
      LockSupport.unpark(thread);
    }
  }

  /// Brings the next second's flush forward. Needs the engine lock.
  void hurry() {
    keepUp();
    hurried = true;
    LockSupport.unpark(thread);
  }

  @Override
  public void deliver(long offset, boolean idle) {
    if (offset <= written || failure() != null) {
      return;
    }
    write();
    // A hand-over to the thread and back would cost more than the requests themselves.
    boolean flushesHere = idle && isEager();
    if (flushesHere) {
      sync();
    }
    if (flushesHere || failure() != null) {
      onProgress.run();
    }
    if ((isEager() && !flushesHere) || failure() != null) {
      LockSupport.unpark(thread);
    }
  }

  @Override
  public long safeOffset() {
    return !binding ? Long.MAX_VALUE : isEager() ? synced : written;
  }

  @Override
  public boolean holdsReaders() {
    return failure() == null;
  }

  @Override
  public @Nullable String refusal(long waitedMillis) {
    return FailingLogGate.replyToWriteMade(failure());
  }

  /// Puts all that it has been given on the disk, whatever `appendfsync` says.
  void flush() throws IOException {
    write();
    sync();
    LockSupport.unpark(thread);
    String reason = failure();
    if (reason != null) {
      throw new IOException(reason);
    }
  }

  long syncedOffset() {
    return synced;
  }

  /// What it has added to the file.
  long writtenBytes() {
    return unwritten.drainedBytes();
  }

  /// Needs the engine lock.
  long unwrittenBytes() {
    return unwritten.bytes();
  }

  /// Why it cannot append for now, or for good.
  @Nullable String failure() {
    String reason = loss;
    return reason == null ? writeFailure : reason;
  }

  /// Whether the file may lack some effect, so that only a rewrite can heal the log.
  boolean isLost() {
    return loss != null;
  }

  void lose(String reason) {
    loss = reason;
    LockSupport.unpark(thread);
  }

  private boolean isEager() {
    return binding && settings.fsync == Fsync.ALWAYS;
  }

  private void noteTime() {
    long second = keyspace.now() / 1000;
    if (second != notedSecond) {
      notedSecond = second;
      try (var line = new NativeBuffer()) {
        line.append(("#TS:" + second + "\r\n").getBytes(ISO_8859_1));
        unwritten.add(line.address(), line.size());
      }
    }
  }

  private void write() {
    synchronized (writing) {
      if (stopped || loss != null) {
        return;
      }
      try {
        // Read first: only what had been published by now is sure to be drained.
        long offset = published;
        unwritten.drainTo(file);
        written = offset;
        writeFailure = null;
      } catch (IOException e) {
        writeFailure = FileErrors.reason(e);
      }
    }
  }

  private void sync() {
    synchronized (syncing) {
      long offset = written;
      long bytes = unwritten.drainedBytes();
      if (stopped || loss != null) {
        return;
      }
      try {
        if (bytes != syncedBytes) {
          file.sync();
        }
        syncedBytes = bytes;
        synced = offset;
      } catch (IOException e) {
        // The system drops what it could not write, so a second try would succeed and prove
        // nothing.
        lose(FileErrors.reason(e));
      }
    }
  }

  /// The work of its own thread, which ends after [#stop].
  void run() {
    thread = Thread.currentThread();
    for (long dueAt = System.nanoTime() + SYNC_EVERY_NANOS; !stopped; ) {
      long now = System.nanoTime();
      boolean due = hurried || now - dueAt >= 0;
      if (due) {
        hurried = false;
        dueAt = now + SYNC_EVERY_NANOS;
      }
      write();
      if (isEager() || (due && settings.fsync != Fsync.NO)) {
        sync();
      }
      onProgress.run();
      // Waiting for a lock may have used up a wake-up.
      if (!stopped && !hurried && !(isEager() && synced < written && loss == null)) {
        long nanos = dueAt - System.nanoTime();
        LockSupport.parkNanos(writeFailure == null ? nanos : Math.min(nanos, RETRY_EVERY_NANOS));
      }
    }
    close();
  }

  private void close() {
    synchronized (syncing) {
      synchronized (writing) {
        try (unwritten) {
          file.close();
        } catch (IOException e) {
          // It has been flushed, or is no longer wanted.
        }
      }
    }
  }
}
