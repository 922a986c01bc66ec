package dev.larder.simulator;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.larder.engine.Engine;
import dev.larder.engine.Environment;
import dev.larder.engine.LocalClient;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.resp.Legible;
import dev.larder.resp.Words;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.tukaani.xz.XZInputStream;

/// Reads a file with one key to a line, or with the output of `MONITOR`. It is unpacked if its name
/// ends in `.gz` or `.xz`.
public final class TraceFile {
  private static final String BYTE_ORDER_MARK = "\357\273\277";
  private static final int MOST_QUOTED = 60;

  /// The name of a column, or what `redis-cli` prints ahead of the requests.
  private static final Pattern HEADER =
      Pattern.compile("OK|(?i)\"?(\\p{Alpha}+[ _-]|cache|key)?(keys?|ids?|names?|requests?)\"?");

  /// Any other first line of this form is a header too, if no key after it has the form.
  private static final Pattern WORD = Pattern.compile("\"?[\\p{Alpha}_-]+\"?");

  private static final Pattern BARE_KEY = Pattern.compile("[^\\x00-\\x20\\x7f,;\"`]+");
  private static final Pattern MONITORED =
      Pattern.compile("\\d+\\.\\d+ \\[(\\d+) [^\"]*\\] (\".*)", Pattern.DOTALL);

  private enum Format {
    UNKNOWN,
    KEYS,
    MONITOR
  }

  private final Path file;
  private final LocalClient commands;
  private Format format = Format.UNKNOWN;
  private boolean isFirst = true;
  private boolean startsWithOnlyWord;
  private long lineNumber;

  private TraceFile(Path file, LocalClient commands) {
    this.file = file;
    this.commands = commands;
  }

  /// Reads a whole file.
  ///
  /// @throws TraceException that names the file, and the line if one is at fault
  public static Trace read(Path file) {
    try (InputStream packed = new BufferedInputStream(new FileInputStream(file.toFile()));
        var lines = new BufferedReader(new InputStreamReader(unpack(file, packed), ISO_8859_1));
        var engine =
            new Engine(new EngineSettings(), Environment.seeded(InstantSource.system(), 0));
        var commands = new LocalClient(engine, "trace:0")) {
      String name = file.getFileName().toString().replaceFirst("(\\.\\w{3})?(\\.[gx]z)?$", "");
      var reader = new TraceFile(file, commands);
      Trace trace = Trace.of(name, lines.lines().flatMap(reader::keysIn));
      if (trace.keys() == 0) {
        throw new TraceException(
            file + " reads no key. A trace has one key to a line, or is the output of MONITOR.");
      }
      return reader.startsWithOnlyWord && trace.keys() > 1 ? withoutFirstRequest(trace) : trace;
    } catch (IOException e) {
      throw unreadable(file, e);
    } catch (UncheckedIOException e) {
      throw unreadable(file, requireNonNull(e.getCause()));
    }
  }

  private static TraceException unreadable(Path file, IOException cause) {
    return new TraceException(
        switch (cause) {
          case FileNotFoundException _ -> "Cannot read " + cause.getMessage();
          case EOFException _ -> file + " is cut short";
          default -> "Cannot read " + file + " (" + cause.getMessage() + ")";
        });
  }

  private Stream<String> keysIn(String rawLine) {
    lineNumber++;
    String line = rawLine.substring(rawLine.startsWith(BYTE_ORDER_MARK) ? 3 : 0).strip();
    if (line.isEmpty()) {
      return Stream.empty();
    }
    boolean isHeader = isFirst && HEADER.matcher(line).matches();
    if (isFirst) {
      startsWithOnlyWord = !isHeader && WORD.matcher(line).matches();
    } else if (startsWithOnlyWord && WORD.matcher(line).matches()) {
      startsWithOnlyWord = false;
    }
    isFirst = false;
    if (isHeader) {
      return Stream.empty();
    }
    Matcher monitored = MONITORED.matcher(line);
    if (format == Format.UNKNOWN) {
      format = monitored.matches() ? Format.MONITOR : Format.KEYS;
    }
    if (format == Format.KEYS) {
      return Stream.of(BARE_KEY.matcher(line).matches() ? line : quotedKey(line));
    }
    List<String> words =
        (monitored.matches() ? Words.split(monitored.group(2)) : Optional.<List<String>>empty())
            .orElseThrow(
                () -> refusal(line, "is not a line of MONITOR's output, as those before it are."));
    return commands.keysReadBy(words).stream().map(key -> monitored.group(1) + " " + key);
  }

  private String quotedKey(String line) {
    if (line.indexOf('\0') >= 0) {
      throw refusal(line, "is not plain text. Save the file as UTF-8.");
    }
    return Words.split(line)
        .filter(words -> line.startsWith("\"") && words.size() == 1)
        .orElseThrow(
            () ->
                refusal(
                    line,
                    "is not one key. Keep only the column of keys, and put a key that has a space,"
                        + " comma or semicolon in double quotes."))
        .getFirst();
  }

  private TraceException refusal(String line, String problem) {
    String start = Legible.spell(line.substring(0, Math.min(line.length(), MOST_QUOTED)));
    return new TraceException(file + ", line " + lineNumber + ": '" + start + "' " + problem);
  }

  private static Trace withoutFirstRequest(Trace trace) {
    return Trace.of(
        trace.name(), Arrays.stream(trace.requests()).skip(1).mapToObj(Integer::toString));
  }

  private static InputStream unpack(Path file, InputStream in) throws IOException {
    String name = file.toString();
    return name.endsWith(".xz")
        ? new XZInputStream(in)
        : name.endsWith(".gz") ? new GZIPInputStream(in) : in;
  }
}
