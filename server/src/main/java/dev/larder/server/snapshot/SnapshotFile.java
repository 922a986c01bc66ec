package dev.larder.server.snapshot;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.rdb.Crc64;
import dev.larder.engine.snapshot.RdbWriter;
import dev.larder.engine.snapshot.RdbWriter.Part;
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
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Puts the parts of a snapshot together on disk. It is for one thread, and closing it without a
/// [#commit] leaves nothing behind.
final class SnapshotFile implements Closeable {
  private static final int WRITE_BYTES = 256 << 10;

  private final Disk disk;
  private final Path path;
  private final Path sidePath;
  private final boolean lasting;
  private final boolean summing;
  private final boolean syncingEarly;
  private final AtomicLong bytesWritten = new AtomicLong();

  /// One of these two is open, as the file is lasting or not.
  private @Nullable Replacement replacement;

  private Disk.@Nullable File spool;
  private Disk.@Nullable File side;
  private long checksum;
  private boolean committed;

  SnapshotFile(Disk disk, Path path, boolean lasting, SnapshotSettings settings) {
    this.disk = disk;
    this.path = path;
    this.lasting = lasting;
    sidePath = path.resolveSibling(path.getFileName() + ".part.tmp");
    summing = settings.checksum;
    syncingEarly = settings.syncsEarly;
  }

  Path path() {
    return path;
  }

  /// Any thread may ask.
  long bytesWritten() {
    return bytesWritten.get();
  }

  void open() throws IOException {
    if (lasting) {
      replacement = new Replacement(disk, path, syncingEarly);
    } else {
      spool = disk.create(path);
    }
  }

  void write(Part part, NativeBuffer bytes) throws IOException {
    for (long done = 0; done < bytes.size(); done += WRITE_BYTES) {
      int count = (int) Math.min(bytes.size() - done, WRITE_BYTES);
      if (part == Part.FIRST) {
        append(bytes.address() + done, count);
      } else {
        side = side == null ? disk.create(sidePath) : side;
        side.append(Memory.asBuffer(bytes.address() + done, count));
      }
    }
  }

  void commit() throws IOException {
    appendSideFile();
    append(
        ByteBuffer.wrap(
            RdbWriter.trailer(summing ? OptionalLong.of(checksum) : OptionalLong.empty())));
    if (replacement != null) {
      replacement.commit();
    }
    committed = true;
  }

  @Override
  public void close() throws IOException {
    try (Closeable _ = this::removeLeftovers;
        Closeable _ = replacement;
        Closeable _ = spool;
        Closeable _ = side) {
      // Each is closed, even if another fails.
    }
  }

  private void append(long address, int bytes) throws IOException {
    checksum = summing ? Crc64.update(checksum, address, bytes) : 0;
    append(Memory.asBuffer(address, bytes));
  }

  private void append(ByteBuffer bytes) throws IOException {
    int count = bytes.remaining();
    if (replacement != null) {
      replacement.append(bytes);
    } else {
      requireNonNull(spool).append(bytes);
    }
    bytesWritten.addAndGet(count);
  }

  private void appendSideFile() throws IOException {
    if (side == null) {
      return;
    }
    // Only a sync tells of a write that was lost, and would read back as zeros.
    side.sync();
    try (var channel = FileChannel.open(sidePath);
        var buffer = new NativeBuffer()) {
      long address = buffer.extend(WRITE_BYTES);
      for (int bytes; (bytes = channel.read(Memory.asBuffer(address, WRITE_BYTES))) > 0; ) {
        append(address, bytes);
      }
    }
  }

  private void removeLeftovers() throws IOException {
    disk.deleteIfExists(sidePath);
    if (spool != null && !committed) {
      disk.deleteIfExists(path);
    }
  }
}
