package dev.larder.server.supervision;

import dev.larder.server.config.FileErrors;
import dev.larder.server.config.TextFiles;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The file by which a server knows, after a restart, that it had sentinels.
final class Marker {
  private static final String TEXT =
      "While this file exists, the server on this port starts without taking writes, until its"
          + " sentinels confirm it.\nAs a replica it takes a full sync only of the stream: ";

  private final System.Logger log;
  private @Nullable Path file;
  private Optional<String> noted = Optional.empty();

  Marker(System.Logger log) {
    this.log = log;
  }

  /// Gives the [history][Supervision#history] that it holds, if it is there already.
  Optional<String> keepIn(Path folder, int port) {
    file = folder.resolve("supervised-" + port);
    if (Files.exists(file)) {
      noted = Optional.of(read(file));
    }
    return noted;
  }

  /// @param history nothing to remove the file
  void set(Optional<String> history) {
    if (history.equals(noted) || file == null) {
      return;
    }
    noted = history;
    try {
      if (history.isPresent()) {
        TextFiles.replace(file, TEXT + history.get() + "\n");
      } else {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      log.log(Level.WARNING, "Cannot update " + file + ": " + FileErrors.reason(e));
    }
  }

  private String read(Path existing) {
    try {
      String text = Files.readString(existing);
      return text.substring(text.lastIndexOf(':') + 1).strip();
    } catch (IOException e) {
      log.log(Level.WARNING, "Cannot read " + existing + ": " + FileErrors.reason(e));
      return "";
    }
  }
}
