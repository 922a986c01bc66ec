package dev.larder.server.snapshot;

import static java.util.Objects.requireNonNullElseGet;

import dev.larder.engine.Engine;
import dev.larder.engine.keyspace.Snapshots;
import dev.larder.engine.snapshot.RdbWriter;
import dev.larder.engine.snapshot.RdbWriter.Part;
import dev.larder.server.config.FileErrors;
import dev.larder.server.snapshot.SnapshotWriters.Listener;
import dev.larder.store.NativeBuffer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// One snapshot on its way to one file, which a thread of its own writes. Its methods need the
/// engine lock.
public final class SnapshotWriter implements AutoCloseable {
  private static final int LARGEST_REUSED_BYTES = 1 << 20;
  private static final int MOST_REUSED_BUFFERS = 16;
  private static final long POLL_NANOS = 100_000;

  private sealed interface Step {}

  private record Chunk(Part part, NativeBuffer bytes) implements Step {}

  private record Commit() implements Step {}

  private record Abort() implements Step {}

  private final BlockingQueue<Step> steps = new LinkedBlockingQueue<>();
  private final Queue<NativeBuffer> spare = new ArrayBlockingQueue<>(MOST_REUSED_BUFFERS);
  private final AtomicLong backlogBytes = new AtomicLong();
  private final Thread thread = Thread.ofPlatform().name("larder-snapshot").unstarted(this::run);
  private final Snapshots snapshots;
  private final RdbWriter encoder;
  private final SnapshotFile output;
  private final Listener listener;
  private final Runnable onStall;
  private List<Thread> predecessors = List.of();
  private volatile @Nullable String failure;
  private boolean cancelled;
  private boolean concluded;

  /// @param onStall runs whenever [#finish] finds that the walk cannot go on
  SnapshotWriter(Engine engine, SnapshotFile output, Listener listener, Runnable onStall) {
    this.onStall = onStall;
    this.output = output;
    this.listener = listener;
    snapshots = engine.keyspace().snapshots();
    encoder = engine.rdb().newWriter(new Inbox());
  }

  public Path file() {
    return output.path();
  }

  /// How much of the snapshot has reached the file. It needs no lock.
  public long bytesWritten() {
    return output.bytesWritten();
  }

  /// Drives the snapshot, and any walk ahead of it, to the end while all clients wait, and tells
  /// the listener. Not for the middle of a transaction or a script.
  public void finish() {
    while (!isDone()) {
      snapshots.beginIfIdle();
      if (!snapshots.work()) {
        onStall.run();
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
    conclude();
  }

  /// Gives up without waiting for the disk. A file that is just being put in place still arrives.
  public void cancel() {
    cancelled = true;
    abort("it was cancelled");
  }

  /// Cancels it, and waits until it will touch the file no more.
  @Override
  public void close() {
    cancel();
    while (!isDone()) {
      LockSupport.parkNanos(POLL_NANOS);
    }
    conclude();
  }

  /// @param earlier the writers that have yet to let go of the same file
  void start(List<SnapshotWriter> earlier) {
    predecessors = earlier.stream().map(writer -> writer.thread).toList();
    thread.start();
    snapshots.request(encoder);
  }

  boolean isDone() {
    return !thread.isAlive();
  }

  /// Frees its buffers and tells the listener, once it [is done][#isDone].
  void conclude() {
    if (concluded) {
      return;
    }
    concluded = true;
    snapshots.cancel(encoder);
    encoder.close();
    for (Step step : steps) {
      if (step instanceof Chunk chunk) {
        chunk.bytes().close();
      }
    }
    spare.forEach(NativeBuffer::close);
    String reason = failure;
    if (reason == null) {
      listener.written(encoder.keysWritten());
    } else if (!cancelled) {
      listener.failed(reason);
    }
  }

  private void abort(String reason) {
    snapshots.cancel(encoder);
    failure = reason;
    steps.add(new Abort());
  }

  private void run() {
    try {
      for (Thread predecessor : predecessors) {
        predecessor.join();
      }
      writeFile();
    } catch (IOException e) {
      failure = FileErrors.reason(e);
    } catch (InterruptedException | RuntimeException | Error e) {
      failure = e.toString();
    }
  }

  private void writeFile() throws IOException, InterruptedException {
    try (output) {
      output.open();
      while (failure == null) {
        Step step = steps.take();
        if (step instanceof Chunk chunk) {
          write(chunk);
        } else if (step instanceof Commit && failure == null) {
          output.commit();
          return;
        }
      }
    }
  }

  private void write(Chunk chunk) throws IOException {
    NativeBuffer bytes = chunk.bytes();
    try {
      output.write(chunk.part(), bytes);
    } finally {
      backlogBytes.addAndGet(-bytes.size());
      bytes.truncate(0);
      if (bytes.capacity() > LARGEST_REUSED_BYTES || !spare.offer(bytes)) {
        bytes.close();
      }
    }
  }

  /// After a failure it drops what comes, so that a walk that others share goes on.
  private final class Inbox implements RdbWriter.Destination {
    @Override
    public Map<String, String> begin() {
      return listener.taken();
    }

    @Override
    public int version() {
      return listener.version();
    }

    @Override
    public NativeBuffer exchange(Part part, NativeBuffer chunk) {
      if (failure != null) {
        chunk.truncate(0);
        return chunk;
      }
      NativeBuffer next = requireNonNullElseGet(spare.poll(), NativeBuffer::new);
      backlogBytes.addAndGet(chunk.size());
      steps.add(new Chunk(part, chunk));
      return next;
    }

    @Override
    public long backlogBytes() {
      return failure == null ? backlogBytes.get() : 0;
    }

    @Override
    public void end() {
      steps.add(new Commit());
    }

    @Override
    public void fail(Throwable cause) {
      abort(String.valueOf(cause.getMessage()));
    }
  }
}
