package dev.larder.server.disk;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// The sole right to write a file, held as a lock on `NAME.lock` beside it. The system ends it with
/// the process.
public final class Claim implements Closeable {
  /// Another server holds the claim.
  public static final class TakenException extends IOException {
    private TakenException(Path file) {
      super("another server uses " + file);
    }
  }

  /// The system's locks belong to the process, and closing any channel to a file ends them all. So
  /// servers that share a JVM must settle it among themselves, before one is opened.
  private static final Set<Path> HELD_IN_THIS_JVM = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final Path lockFile;
  private final FileChannel channel;

  private Claim(Path file, Path lockFile, FileChannel channel) {
    this.file = file;
    this.lockFile = lockFile;
    this.channel = channel;
  }

  public static Claim on(Path file) throws IOException {
    Path folder = requireNonNull(file.toAbsolutePath().getParent()).toRealPath();
    Path lockFile = folder.resolve(file.getFileName() + ".lock");
    if (!HELD_IN_THIS_JVM.add(lockFile)) {
      throw new TakenException(file);
    }
    try {
      return new Claim(file, lockFile, lock(file, lockFile));
    } catch (IOException e) {
      HELD_IN_THIS_JVM.remove(lockFile);
      throw e;
    }
  }

  public Path file() {
    return file;
  }

  /// Whether the lock file is still there. Its folder may have been replaced.
  public boolean stands() {
    return Files.exists(lockFile);
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      Files.deleteIfExists(lockFile);
    } finally {
      HELD_IN_THIS_JVM.remove(lockFile);
    }
  }

  /// The last holder may delete the file between its opening and its locking here, which shows as a
  /// change of identity.
  private static FileChannel lock(Path file, Path lockFile) throws IOException {
    while (true) {
      Optional<Object> before = identity(lockFile);
      var channel =
          FileChannel.open(
              lockFile,
              StandardOpenOption.CREATE,
              StandardOpenOption.WRITE,
              LinkOption.NOFOLLOW_LINKS);
      boolean held = false;
      try {
        if (channel.tryLock() == null) {
          throw new TakenException(file);
        }
        held = before.isPresent() && before.equals(identity(lockFile));
        if (held) {
          return channel;
        }
      } finally {
        if (!held) {
          channel.close();
        }
      }
    }
  }

  private static Optional<Object> identity(Path path) throws IOException {
    try {
      Object key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
      return Optional.of(key == null ? path : key);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }
}
