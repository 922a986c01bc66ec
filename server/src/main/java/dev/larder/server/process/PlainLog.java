package dev.larder.server.process;

import java.lang.System.Logger.Level;
import java.text.MessageFormat;
import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;

/// A logger with one method to write.
abstract class PlainLog implements System.Logger {
  abstract void write(Level level, String message, @Nullable Throwable fault);

  @Override
  public final String getName() {
    return "dev.larder";
  }

  @Override
  public final void log(
      Level level, @Nullable ResourceBundle bundle, String message, @Nullable Throwable fault) {
    if (isLoggable(level)) {
      write(level, message, fault);
    }
  }

  @Override
  public final void log(
      Level level, @Nullable ResourceBundle bundle, String format, Object @Nullable ... values) {
    if (isLoggable(level)) {
      write(
          level,
          values == null || values.length == 0 ? format : MessageFormat.format(format, values),
          null);
    }
  }
}
