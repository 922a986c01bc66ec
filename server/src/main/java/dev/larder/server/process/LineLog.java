package dev.larder.server.process;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.System.Logger.Level;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Spells messages as Redis's log does, for the tools that parse it.
///
///     4211:M 04 Jan 2030 18:26:36.123 * Ready to accept connections tcp
public final class LineLog extends PlainLog {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("dd MMM yyyy HH:mm:ss.SSS", Locale.US);

  private final Consumer<String> output;

  /// @param output takes each message whole, with its line break
  public LineLog(Consumer<String> output) {
    this.output = output;
  }

  @Override
  public boolean isLoggable(Level level) {
    return true;
  }

  @Override
  void write(Level level, String message, @Nullable Throwable fault) {
    String mark =
        switch (level) {
          case ALL, TRACE -> " . ";
          case DEBUG -> " - ";
          case INFO -> " * ";
          case WARNING, ERROR, OFF -> " # ";
        };
    String time = TIME.format(LocalDateTime.now(ZoneId.systemDefault()));
    var text = new StringWriter();
    var lines = new PrintWriter(text);
    lines.println(ProcessHandle.current().pid() + ":M " + time + mark + message);
    if (fault != null) {
      fault.printStackTrace(lines);
    }
    output.accept(text.toString());
  }
}
