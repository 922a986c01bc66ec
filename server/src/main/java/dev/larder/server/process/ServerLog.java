package dev.larder.server.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.larder.server.config.FileErrors;
import dev.larder.server.settings.ProcessSettings;
import dev.larder.server.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Filters messages by `loglevel`, and sends them to the `logfile` if there is one.
public final class ServerLog extends PlainLog {
  private final ProcessSettings settings;
  private final System.Logger output;

  /// @param fallback takes the messages if there is no file, and while it cannot be written
  /// @throws UncheckedIOException if the file cannot be written now
  public ServerLog(Settings settings, System.Logger fallback) {
    this.settings = settings.process();
    output =
        this.settings.logFile.isEmpty()
            ? fallback
            : toFile(settings.server().dir.resolve(this.settings.logFile), fallback);
  }

  @Override
  public boolean isLoggable(Level level) {
    return settings.logLevel.admits(level) && output.isLoggable(level);
  }

  @Override
  void write(Level level, String message, @Nullable Throwable fault) {
    output.log(
        level, message, fault != null && settings.hideUserData ? withoutMessages(fault) : fault);
  }

  private static Throwable withoutMessages(Throwable fault) {
    var bare = new Throwable(fault.getClass().getName());
    bare.setStackTrace(fault.getStackTrace());
    return bare;
  }

  private static System.Logger toFile(Path file, System.Logger fallback) {
    append(file, "");
    return new LineLog(
        text -> {
          try {
            append(file, text);
          } catch (UncheckedIOException e) {
            fallback.log(Level.WARNING, e.getMessage() + ". The message was: " + text.strip());
          }
        });
  }

  /// Opens the file each time, so that it can be rotated without a signal.
  private static void append(Path file, String text) {
    try {
      Files.write(file, text.getBytes(UTF_8), CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot write the logfile " + file + ": " + FileErrors.reason(e), e);
    }
  }
}
