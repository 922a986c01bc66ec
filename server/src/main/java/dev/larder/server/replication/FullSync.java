package dev.larder.server.replication;

import dev.larder.engine.rdb.Form;
import dev.larder.server.config.FileErrors;
import dev.larder.server.snapshot.SnapshotWriter;
import dev.larder.server.snapshot.SnapshotWriters;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.NativeBuffer;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Sends a snapshot to one replica. The walk writes it to a spool at its own pace, and a thread
/// reads that at the replica's.
final class FullSync implements SnapshotWriters.Listener {
  private static final int CHUNK_BYTES = 256 << 10;
  private static final long POLL_NANOS = 1_000_000;

  private final Context context;
  private final Replica replica;
  private final Supplier<Position> instant;
  private final Consumer<String> drop;
  private final Path spool;
  private final SnapshotWriter writer;

  /// What stands before and after a snapshot of unknown length. Empty if the replica must be told
  /// the length, and so wait for all of the walk.
  private final String mark;

  private final NativeBuffer chunk = new NativeBuffer();
  private volatile @Nullable Thread reader;
  private volatile boolean chunkWaits;
  private volatile boolean whole;
  private volatile boolean cancelled;

  /// @param instant is called at the snapshot's instant, and gives the place in the stream
  /// @param drop hears why the replica cannot be served
  FullSync(
      Context context,
      Replica replica,
      String mark,
      Supplier<Position> instant,
      Consumer<String> drop)
      throws IOException {
    this.context = context;
    this.replica = replica;
    this.mark = mark;
    this.instant = instant;
    this.drop = drop;
    spool = context.spools().create();
    writer = context.writers().spool(spool, this);
    context.threads().execute(this::run);
  }

  @Override
  public Map<String, String> taken() {
    Position position = instant.get();
    if (replica.acknowledges) {
      replica.say("+FULLRESYNC " + position.id() + " " + position.offset() + "\r\n");
    }
    if (replica.snapshotOnly) {
      return Map.of();
    }
    replica.sent = position.offset();
    return position.asProperties();
  }

  @Override
  public int version() {
    return replica.mayBeRedis70() ? Form.OLDEST_WRITTEN_VERSION : Form.COMMON_VERSION;
  }

  @Override
  public void written(long keys) {
    whole = true;
    LockSupport.unpark(reader);
  }

  @Override
  public void failed(String reason) {
    drop.accept("its snapshot cannot be written to " + spool + ": " + reason);
  }

  void fill() {
    if (chunkWaits) {
      replica.session.replies.raw(chunk.address(), chunk.size());
      replica.heardAt = Moment.now();
      chunkWaits = false;
      LockSupport.unpark(reader);
    }
  }

  void cancel() {
    cancelled = true;
    writer.cancel();
  }

  private void run() {
    reader = Thread.currentThread();
    try (Closeable _ = () -> Spools.delete(spool)) {
      await(() -> whole || (!mark.isEmpty() && writer.bytesWritten() > 0));
      if (!cancelled) {
        send();
      }
    } catch (IOException e) {
      unlessCancelled(() -> drop.accept("cannot read " + spool + ": " + FileErrors.reason(e)));
    } catch (MemoryRefusedException e) {
      unlessCancelled(() -> drop.accept(e.toString()));
    } finally {
      chunk.close();
    }
  }

  private void send() throws IOException {
    // It loses its name at once where the system allows, so that a crash leaves nothing.
    try (var file = FileChannel.open(spool, StandardOpenOption.DELETE_ON_CLOSE)) {
      String header = mark.isEmpty() ? "$" + file.size() : "$EOF:" + mark;
      unlessCancelled(() -> begin(header));
      for (long sent = 0; !cancelled; ) {
        long from = sent;
        await(() -> !chunkWaits && (whole || writer.bytesWritten() > from));
        if (cancelled || (whole && sent == writer.bytesWritten())) {
          break;
        }
        sent += readChunk(file);
        unlessCancelled(this::offerChunk);
      }
      unlessCancelled(this::end);
    }
  }

  private int readChunk(FileChannel file) throws IOException {
    chunk.truncate(0);
    int bytes = file.read(Memory.asBuffer(chunk.extend(CHUNK_BYTES), CHUNK_BYTES));
    if (bytes < 0) {
      throw new EOFException("it shrank while it was read");
    }
    chunk.truncate(bytes);
    return bytes;
  }

  private void begin(String header) {
    replica.state = Replica.State.TAKING_SNAPSHOT;
    replica.heardAt = Moment.now();
    replica.say(header + "\r\n");
  }

  private void offerChunk() {
    chunkWaits = true;
    replica.session.link.wake();
  }

  private void end() {
    replica.say(mark);
    replica.sync = null;
    context.log().log(
        Level.INFO, "Sent a snapshot of " + writer.bytesWritten() + " bytes to " + replica);
    if (replica.snapshotOnly) {
      replica.session.closeAfterReply();
    } else if (mark.isEmpty()) {
      replica.stream();
    } else {
      replica.state = Replica.State.FINDING_MARK;
    }
  }

  private void await(BooleanSupplier condition) {
    while (!cancelled && !condition.getAsBoolean()) {
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  private void unlessCancelled(Runnable step) {
    context
        .lock()
        .run(
            () -> {
              if (!cancelled) {
                step.run();
              }
            });
  }
}
