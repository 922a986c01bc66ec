package dev.larder.server.disk;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// The next content of a file. Whenever the process or the power fails, the file is either all old
/// or all new. Closing it without a [#commit] leaves the old.
public final class Replacement implements Closeable {
  private static final long EARLY_SYNC_BYTES = 8 << 20;

  private final Disk disk;
  private final Path target;
  private final Path draft;
  private final Disk.File file;
  private final boolean syncingEarly;
  private CompletableFuture<@Nullable IOException> earlySync =
      CompletableFuture.completedFuture(null);
  private long unsyncedBytes;

  /// Only the holder of the target's [Claim] may call this, since the draft's name is fixed.
  ///
  /// @param syncingEarly whether to flush along the way, so that little is left for the end
  public Replacement(Disk disk, Path target, boolean syncingEarly) throws IOException {
    this.disk = disk;
    this.target = target.toAbsolutePath();
    this.syncingEarly = syncingEarly;
    draft = target.resolveSibling(target.getFileName() + ".tmp");
    file = disk.create(draft);
  }

  public void append(ByteBuffer bytes) throws IOException {
    unsyncedBytes += bytes.remaining();
    file.append(bytes);
    if (syncingEarly && unsyncedBytes >= EARLY_SYNC_BYTES && earlySync.isDone()) {
      awaitEarlySync();
      unsyncedBytes = 0;
      earlySync =
          CompletableFuture.supplyAsync(
              this::trySync, task -> Thread.ofPlatform().name("larder-sync").start(task));
    }
  }

  public void commit() throws IOException {
    awaitEarlySync();
    file.sync();
    file.close();
    disk.rename(draft, target);
    disk.syncFolder(requireNonNull(target.getParent()));
  }

  @Override
  public void close() throws IOException {
    try (file) {
      var _ = earlySync.join();
    } finally {
      disk.deleteIfExists(draft);
    }
  }

  /// The system reports a lost write once, so a later sync would succeed.
  private void awaitEarlySync() throws IOException {
    IOException failure = earlySync.join();
    if (failure != null) {
      throw failure;
    }
  }

  private @Nullable IOException trySync() {
    try {
      file.sync();
      return null;
    } catch (IOException e) {
      return e;
    }
  }
}
