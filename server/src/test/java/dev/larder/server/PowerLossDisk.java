package dev.larder.server;

import dev.larder.server.disk.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;

/// The real disk, and beside it a record of what a loss of power might leave of one folder.
final class PowerLossDisk implements Disk {
  private static final class Content {
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int synced;
  }

  private final Map<String, Content> names = new HashMap<>();
  private Map<String, Content> syncedNames = Map.of();

  /// Runs after each step that concerns names, and before any other.
  volatile Runnable afterStep = () -> {};

  volatile Runnable beforeRename = () -> {};

  /// The files by name. Each change of a name that was not flushed is kept or lost on its own, and
  /// bytes that were not are kept up to some point, and then missing or zero.
  synchronized Map<String, byte[]> cutPower(RandomGenerator random) {
    var image = new TreeMap<String, byte[]>();
    var all = new TreeSet<>(names.keySet());
    all.addAll(syncedNames.keySet());
    for (String name : all) {
      Content content = (random.nextBoolean() ? names : syncedNames).get(name);
      if (content != null) {
        int size = content.bytes.size();
        int kept = random.nextBoolean() ? content.synced : random.nextInt(content.synced, size + 1);
        byte[] bytes = Arrays.copyOf(content.bytes.toByteArray(), kept);
        image.put(name, random.nextBoolean() ? bytes : Arrays.copyOf(bytes, size));
      }
    }
    return image;
  }

  synchronized boolean isAllSynced() {
    return names.values().stream().allMatch(content -> content.synced == content.bytes.size());
  }

  @Override
  public synchronized File create(Path path) throws IOException {
    names.put(name(path), new Content());
    return recording(SYSTEM.create(path), names.get(name(path)));
  }

  @Override
  public synchronized File reopen(Path path, long bytes) throws IOException {
    File file = SYSTEM.reopen(path, bytes);
    Content content = names.get(name(path));
    content.bytes.reset();
    content.bytes.writeBytes(Files.readAllBytes(path));
    content.synced = Math.min(content.synced, content.bytes.size());
    return recording(file, content);
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    beforeRename.run();
    synchronized (this) {
      SYSTEM.rename(from, to);
      names.put(name(to), names.remove(name(from)));
      afterStep.run();
    }
  }

  @Override
  public synchronized void deleteIfExists(Path path) throws IOException {
    SYSTEM.deleteIfExists(path);
    if (names.remove(name(path)) != null) {
      afterStep.run();
    }
  }

  @Override
  public synchronized void syncFolder(Path folder) {
    syncedNames = Map.copyOf(names);
    afterStep.run();
  }

  private File recording(File file, Content content) {
    afterStep.run();
    return new File() {
      @Override
      public void append(ByteBuffer bytes) throws IOException {
        byte[] copy = new byte[bytes.remaining()];
        bytes.duplicate().get(copy);
        synchronized (PowerLossDisk.this) {
          file.append(bytes);
          content.bytes.writeBytes(copy);
        }
      }

      @Override
      public void sync() {
        int size = content.bytes.size();
        // A flush takes time, in which a reply that did not wait for it could leave.
        LockSupport.parkNanos(2_000_000);
        synchronized (PowerLossDisk.this) {
          content.synced = Math.max(content.synced, size);
        }
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }

  private static String name(Path path) {
    return path.getFileName().toString();
  }
}
