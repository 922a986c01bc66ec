package dev.larder.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.larder.server.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;

/// Writes the small files that hold settings, users and the state of a node.
public final class TextFiles {
  private TextFiles() {}

  /// Replaces a file, or what it links to, in one step that survives a loss of power. It may hold
  /// passwords, so it stays as private as it was, and a new one is its owner's alone.
  ///
  /// @param text with a character for each byte
  public static void replace(Path named, String text) throws IOException {
    replace(named, text, Disk.SYSTEM);
  }

  static void replace(Path named, String text, Disk disk) throws IOException {
    boolean exists = Files.exists(named);
    Path file = exists ? named.toRealPath() : named.toAbsolutePath();
    Path folder = requireNonNull(file.getParent());
    Path draft = Files.createTempFile(folder, ".larder-", ".tmp");
    try {
      Files.writeString(draft, text, ISO_8859_1, WRITE, SYNC);
      PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
      if (exists && view != null) {
        view.setPermissions(Files.getPosixFilePermissions(file));
      }
      disk.rename(draft, file);
      disk.syncFolder(folder);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
