package dev.larder.server.snapshot;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.Engine;
import dev.larder.engine.rdb.RdbException;
import dev.larder.engine.rdb.RdbInput;
import dev.larder.engine.snapshot.Inventory;
import dev.larder.engine.snapshot.RdbLoader;
import dev.larder.server.config.FileErrors;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Loads the snapshot that a file starts with. Its methods need the engine lock.
public final class SnapshotReader implements SnapshotLoads.Source, AutoCloseable {
  private final Path file;
  private final FileChannel channel;
  private long fileBytes;
  private final RdbInput in;
  private final RdbLoader loader;

  public SnapshotReader(Engine engine, Path file, RdbLoader.Mode mode) throws IOException {
    this.file = file;
    try {
      fileBytes = Files.size(file);
      channel = FileChannel.open(file);
    } catch (IOException e) {
      throw new IOException("Cannot read " + file + ": " + FileErrors.reason(e), e);
    }
    in = new RdbInput(this::read, fileBytes);
    loader = engine.rdb().newLoader(in, mode);
  }

  /// Loads the next keys, and tells whether there are more.
  ///
  /// @throws IOException that names the file, the offset and the problem
  @Override
  public boolean loadSome() throws IOException {
    try {
      return loader.loadSome();
    } catch (RdbException | MemoryRefusedException e) {
      throw failure(e.getMessage(), e);
    } catch (UncheckedIOException e) {
      throw failure(FileErrors.reason(requireNonNull(e.getCause())), e);
    }
  }

  /// How far it has come, and at last where the snapshot ends.
  @Override
  public long position() {
    return in.position();
  }

  @Override
  public long fileBytes() {
    return fileBytes;
  }

  /// For a file that is still being written. A slice that runs past these bytes fails.
  public void growTo(long bytes) {
    fileBytes = bytes;
    in.growTo(bytes);
  }

  void allowMerging() {
    loader.allowMerging();
  }

  public Inventory inventory() {
    return loader.inventory();
  }

  @Override
  public void close() throws IOException {
    loader.close();
    in.close();
    channel.close();
  }

  private IOException failure(@Nullable String problem, Exception cause) {
    return new IOException(
        "Cannot load %s: at byte %d of %d, %s".formatted(file, position(), fileBytes, problem),
        cause);
  }

  private void read(long address, int bytes) {
    try {
      for (ByteBuffer buffer = Memory.asBuffer(address, bytes); buffer.hasRemaining(); ) {
        if (channel.read(buffer) < 0) {
          throw new EOFException("it shrank while it was read");
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
