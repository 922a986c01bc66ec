package dev.larder.server.snapshot;

import static java.util.Objects.requireNonNullElseGet;

import dev.larder.engine.Engine;
import dev.larder.engine.keyspace.Snapshots;
import dev.larder.engine.rdb.Crc64;
import dev.larder.engine.snapshot.RdbWriter;
import dev.larder.engine.snapshot.RdbWriter.Part;
import dev.larder.server.config.FileErrors;
import dev.larder.server.disk.Disk;
import dev.larder.server.disk.Replacement;
import dev.larder.server.settings.SnapshotSettings;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Writes one snapshot to one file, on a thread of its own. Its methods need the engine lock.
public final class SnapshotWriter implements AutoCloseable {
  private static final int LARGEST_REUSED_BYTES = 1 << 20;
  private static final int MOST_REUSED_BUFFERS = 16;
  private static final int WRITE_BYTES = 256 << 10;
  private static final long POLL_NANOS = 100_000;

  private sealed interface Step {}

  private record Chunk(Part part, NativeBuffer bytes) implements Step {}

  private record Commit() implements Step {}

  private record Abort() implements Step {}

  private final BlockingQueue<Step> steps = new LinkedBlockingQueue<>();
  private final Queue<NativeBuffer> spare = new ArrayBlockingQueue<>(MOST_REUSED_BUFFERS);
  private final AtomicLong backlogBytes = new AtomicLong();
  private final Snapshots snapshots;
  private final RdbWriter encoder;
  private final Disk disk;
  private final Path file;
  private final Path sideFile;
  private final boolean summing;
  private final boolean syncingEarly;
  private final Thread thread;
  private volatile @Nullable String failure;

  /// These two belong to the thread.
  private Disk.@Nullable File side;

  private long checksum;

  /// Requests the snapshot.
  ///
  /// @param atInstant is called at its instant, and gives any properties to note in it
  public SnapshotWriter(
      Engine engine,
      Disk disk,
      Path file,
      SnapshotSettings settings,
      Supplier<Map<String, String>> atInstant) {
    this.disk = disk;
    this.file = file;
    sideFile = file.resolveSibling(file.getFileName() + ".part.tmp");
    summing = settings.checksum;
    syncingEarly = settings.syncsEarly;
    snapshots = engine.keyspace().snapshots();
    encoder = engine.rdb().newWriter(new Inbox(atInstant));
    thread = Thread.ofPlatform().name("larder-snapshot").start(this::run);
    snapshots.request(encoder);
  }

  /// Whether it is over, one way or another. [#close] then does not wait.
  public boolean isDone() {
    return !thread.isAlive();
  }

  /// Once it [is done][#isDone], why the file was not replaced.
  public Optional<String> failure() {
    return Optional.ofNullable(failure);
  }

  public long keysWritten() {
    return encoder.keysWritten();
  }

  /// Drives the snapshot to its end, while all clients wait.
  public void finish() {
    while (!isDone()) {
      if (!snapshots.work()) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
  }

  /// Gives up, unless the file is already being put in place.
  public void cancel() {
    abort("it was cancelled");
  }

  /// Cancels it if it is not done, and waits for its thread.
  @Override
  public void close() {
    if (!isDone()) {
      cancel();
    }
    while (!isDone()) {
      LockSupport.parkNanos(POLL_NANOS);
    }
    snapshots.cancel(encoder);
    encoder.close();
    for (Step step : steps) {
      if (step instanceof Chunk chunk) {
        chunk.bytes().close();
      }
    }
    spare.forEach(NativeBuffer::close);
  }

  private void abort(String reason) {
    snapshots.cancel(encoder);
    failure = reason;
    steps.add(new Abort());
  }

  private void run() {
    try (var replacement = new Replacement(disk, file, syncingEarly);
        Closeable _ = this::removeSideFile) {
      while (failure == null) {
        Step step = steps.take();
        if (step instanceof Chunk chunk) {
          write(chunk, replacement);
        } else if (step instanceof Commit) {
          appendSideFile(replacement);
          replacement.append(
              ByteBuffer.wrap(
                  RdbWriter.trailer(summing ? OptionalLong.of(checksum) : OptionalLong.empty())));
          replacement.commit();
          return;
        }
      }
    } catch (IOException e) {
      failure = FileErrors.reason(e);
    } catch (InterruptedException | RuntimeException | Error e) {
      failure = e.toString();
    }
  }

  private void write(Chunk chunk, Replacement replacement) throws IOException {
    NativeBuffer bytes = chunk.bytes();
    try {
      for (long done = 0; done < bytes.size(); done += WRITE_BYTES) {
        int count = (int) Math.min(bytes.size() - done, WRITE_BYTES);
        if (chunk.part() == Part.FIRST) {
          append(bytes.address() + done, count, replacement);
        } else {
          side = side == null ? disk.create(sideFile) : side;
          side.append(Memory.asBuffer(bytes.address() + done, count));
        }
      }
    } finally {
      backlogBytes.addAndGet(-bytes.size());
      bytes.truncate(0);
      if (bytes.capacity() > LARGEST_REUSED_BYTES || !spare.offer(bytes)) {
        bytes.close();
      }
    }
  }

  private void append(long address, int bytes, Replacement replacement) throws IOException {
    checksum = summing ? Crc64.update(checksum, address, bytes) : 0;
    replacement.append(Memory.asBuffer(address, bytes));
  }

  private void appendSideFile(Replacement replacement) throws IOException {
    if (side == null) {
      return;
    }
    // Only a sync tells of a write that was lost, and would read back as zeros.
    side.sync();
    try (var channel = FileChannel.open(sideFile);
        var buffer = new NativeBuffer()) {
      long address = buffer.extend(WRITE_BYTES);
      for (int bytes; (bytes = channel.read(Memory.asBuffer(address, WRITE_BYTES))) > 0; ) {
        append(address, bytes, replacement);
      }
    }
  }

  private void removeSideFile() throws IOException {
    if (side != null) {
      side.close();
    }
    disk.deleteIfExists(sideFile);
  }

  private final class Inbox implements RdbWriter.Destination {
    private final Supplier<Map<String, String>> atInstant;

    Inbox(Supplier<Map<String, String>> atInstant) {
      this.atInstant = atInstant;
    }

    @Override
    public Map<String, String> begin() {
      return atInstant.get();
    }

    @Override
    public NativeBuffer exchange(Part part, NativeBuffer chunk) {
      NativeBuffer next = requireNonNullElseGet(spare.poll(), NativeBuffer::new);
      backlogBytes.addAndGet(chunk.size());
      steps.add(new Chunk(part, chunk));
      return next;
    }

    @Override
    public long backlogBytes() {
      return backlogBytes.get();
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
