package dev.larder.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;

public final class TextFiles {
  private TextFiles() {}

  /// Replaces a file, or what it links to, in one step. It may hold passwords, so it stays as
  /// private as it was, and a new one is its owner's alone.
  ///
  /// @param text with a character for each byte
  public static void replace(Path named, String text) throws IOException {
    boolean exists = Files.exists(named);
    Path file = exists ? named.toRealPath() : named.toAbsolutePath();
    Path draft = Files.createTempFile(requireNonNull(file.getParent()), ".larder-", ".tmp");
    try {
      Files.writeString(draft, text, ISO_8859_1, WRITE, SYNC);
      PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
      if (exists && view != null) {
        view.setPermissions(Files.getPosixFilePermissions(file));
      }
      Files.move(draft, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
