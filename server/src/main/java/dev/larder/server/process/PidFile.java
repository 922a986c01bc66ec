package dev.larder.server.process;

import dev.larder.server.config.FileErrors;
import dev.larder.server.settings.Settings;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// The `pidfile`. As in Redis, a server runs on if it cannot be written.
public final class PidFile {
  private final Settings settings;
  private final System.Logger log;
  private volatile @Nullable Path written;

  public PidFile(Settings settings, System.Logger log) {
    this.settings = settings;
    this.log = log;
  }

  public void write() {
    if (settings.process().pidFile.isEmpty()) {
      return;
    }
    Path file = settings.server().dir.resolve(settings.process().pidFile);
    try {
      written = Files.writeString(file, ProcessHandle.current().pid() + "\n");
    } catch (IOException e) {
      log.log(Level.WARNING, "Cannot write the pidfile " + file + ": " + FileErrors.reason(e));
    }
  }

  /// Removes the file only if this server wrote it: one that failed to start leaves another's.
  public void remove() {
    Path file = written;
    try {
      if (file != null) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      log.log(Level.WARNING, "Cannot remove the pidfile " + file + ": " + FileErrors.reason(e));
    }
  }
}
