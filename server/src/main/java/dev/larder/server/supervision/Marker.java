package dev.larder.server.supervision;

import dev.larder.server.config.FileErrors;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// The file by which a server knows, after a restart, that it had sentinels.
final class Marker {
  private static final String TEXT =
      "While this file exists, the server on this port starts without taking writes, until its"
          + " sentinels confirm it.\n";

  private final System.Logger log;
  private @Nullable Path file;
  private boolean present;

  Marker(System.Logger log) {
    this.log = log;
  }

  /// Tells whether it is there already.
  boolean keepIn(Path folder, int port) {
    file = folder.resolve("supervised-" + port);
    present = Files.exists(file);
    return present;
  }

  void set(boolean wanted) {
    if (wanted == present || file == null) {
      return;
    }
    present = wanted;
    try {
      if (wanted) {
        Files.writeString(file, TEXT);
      } else {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      log.log(Level.WARNING, "Cannot update " + file + ": " + FileErrors.reason(e));
    }
  }
}
