package dev.larder.server.aof;

import dev.larder.server.aof.Manifest.Kind;
import dev.larder.server.aof.Manifest.Part;
import dev.larder.server.config.FileErrors;
import dev.larder.server.disk.Disk;
import dev.larder.server.snapshot.SnapshotWriter;
import dev.larder.server.snapshot.SnapshotWriters;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Builds a new log, of a snapshot and the effects since, and puts it in place of any old one. Its
/// methods need the engine lock, and the folder is its own until it is done.
final class Rewrite implements SnapshotWriters.Listener {
  /// @param inPlace whether the manifest names the new log, which it may even after a failure
  record Outcome(boolean inPlace, long baseBytes, @Nullable String failure) {}

  private final LogFolder folder;
  private final Part base;
  private final Part increment;
  private final Appender appender;
  private final SnapshotWriter writer;
  private final Executor threads;
  private final System.Logger log;
  private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
  private boolean taken;
  private boolean committing;

  Rewrite(
      LogFolder folder,
      SnapshotWriters writers,
      Function<Disk.File, Appender> newAppender,
      Executor threads,
      System.Logger log)
      throws IOException {
    this.folder = folder;
    this.threads = threads;
    this.log = log;
    base = folder.next(Kind.BASE);
    increment = folder.next(Kind.INCREMENT);
    appender = newAppender.apply(folder.create(increment));
    writer = writers.replace(folder.path(base), this);
  }

  /// The caller stops it, or keeps it once the new log is in place.
  Appender appender() {
    return appender;
  }

  /// Whether it still waits for its turn at a snapshot.
  boolean isWaiting() {
    return !taken && !isDone();
  }

  boolean isDone() {
    return outcome.isDone();
  }

  /// Drives it to its end, while all clients wait.
  Outcome finish() {
    if (!committing && !isDone()) {
      writer.finish();
    }
    return outcome.join();
  }

  /// Gives up, unless the new log is already being put in place.
  Outcome abandon(String reason) {
    if (!committing && !isDone()) {
      writer.close();
      failed(reason);
    }
    return outcome.join();
  }

  @Override
  public Map<String, String> taken() {
    taken = true;
    appender.follow();
    return Map.of("aof-base", "1");
  }

  @Override
  public void written(long keys) {
    committing = true;
    var _ = outcome.completeAsync(this::commit, threads);
  }

  @Override
  public void failed(String reason) {
    outcome.complete(discard(reason));
  }

  private Outcome commit() {
    Manifest next = folder.manifest().replacedBy(base, increment);
    long baseBytes = 0;
    try {
      baseBytes = Files.size(folder.path(base));
      // The first flush is the long one, and nobody waits for it.
      appender.flush();
      appender.bind();
      appender.flush();
      folder.replaceManifest(next);
    } catch (IOException e) {
      String reason = FileErrors.reason(e);
      return folder.manifest().equals(next)
          ? new Outcome(true, baseBytes, reason)
          : discard(reason);
    }
    try {
      folder.deleteHistory();
    } catch (IOException e) {
      warnOfLeftovers(e);
    }
    return new Outcome(true, baseBytes, null);
  }

  private Outcome discard(String reason) {
    try {
      folder.delete(increment);
      folder.delete(base);
    } catch (IOException e) {
      warnOfLeftovers(e);
    }
    return new Outcome(false, 0, reason);
  }

  private void warnOfLeftovers(IOException cause) {
    log.log(
        System.Logger.Level.WARNING,
        "Cannot remove the log's unneeded files: " + FileErrors.reason(cause));
  }
}
