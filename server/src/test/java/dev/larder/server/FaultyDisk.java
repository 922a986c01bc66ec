package dev.larder.server;

import dev.larder.server.disk.Disk;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/// The real disk, but for the kind of step that it is told to fail.
public final class FaultyDisk implements Disk {
  public final List<String> steps = new CopyOnWriteArrayList<>();
  volatile String failing = "";
  volatile Consumer<Path> afterRename = _ -> {};

  /// Each step waits for this.
  volatile CompletableFuture<?> ready = CompletableFuture.completedFuture(null);

  private volatile CompletableFuture<?> readyToRename = ready;

  /// Has each rename wait until the caller completes what this gives.
  CompletableFuture<?> holdUpRenames() {
    readyToRename = new CompletableFuture<>();
    return readyToRename;
  }

  @Override
  public File create(Path path) throws IOException {
    take("create");
    return faulty(SYSTEM.create(path));
  }

  @Override
  public File reopen(Path path, long bytes) throws IOException {
    take("reopen");
    return faulty(SYSTEM.reopen(path, bytes));
  }

  private File faulty(File file) {
    return new File() {
      @Override
      public void append(ByteBuffer bytes) throws IOException {
        if (failing.equals("append")) {
          // A disk that fills up takes what fits.
          file.append(bytes.limit(bytes.position() + bytes.remaining() / 2));
        }
        take("append");
        file.append(bytes);
      }

      @Override
      public void sync() throws IOException {
        take("sync");
        file.sync();
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    readyToRename.join();
    take("rename");
    SYSTEM.rename(from, to);
    afterRename.accept(to);
  }

  @Override
  public void deleteIfExists(Path path) throws IOException {
    SYSTEM.deleteIfExists(path);
  }

  @Override
  public void syncFolder(Path folder) throws IOException {
    take("syncFolder");
    SYSTEM.syncFolder(folder);
  }

  private void take(String step) throws IOException {
    steps.add(step);
    ready.join();
    if (step.equals(failing)) {
      throw new IOException("No space left on device");
    }
  }
}
