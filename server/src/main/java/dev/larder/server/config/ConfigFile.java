package dev.larder.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.resp.Words;
import dev.larder.store.Glob;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/// Reads the format of redis.conf, and follows its `include` lines.
public final class ConfigFile {
  private static final String BYTE_ORDER_MARK = ByteText.encode("\uFEFF");

  private final List<Directive> directives = new ArrayList<>();
  private final Set<Path> beingRead = new HashSet<>();

  /// Redis changes its working folder at a `dir` line, so later includes are relative to that.
  private Path folder = Path.of("");

  /// Adds the lines of a file.
  ///
  /// @throws IllegalArgumentException if a file cannot be read, or a line cannot be split
  public ConfigFile read(Path file) {
    return read(file, problem -> new IllegalArgumentException(ByteText.decode(problem)));
  }

  /// Adds the lines of text that has a character for each byte.
  public ConfigFile read(String source, String text) {
    List<String> lines = withoutMark(text).lines().toList();
    for (int number = 1; number <= lines.size(); number++) {
      String line = lines.get(number - 1).strip();
      if (line.indexOf('\0') >= 0) {
        throw Directive.error(source, number, "this is not plain text. Save the file as UTF-8.");
      }
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      List<String> words = Words.split(line).orElse(null);
      if (words == null) {
        throw Directive.error(source, number, "unbalanced quotes.");
      }
      if (!words.isEmpty()) {
        add(new Directive(source, number, words.getFirst(), words.subList(1, words.size())));
      }
    }
    return this;
  }

  private ConfigFile read(Path file, Function<String, IllegalArgumentException> error) {
    String shown = ByteText.encode(file.toString());
    try {
      String text = Files.readString(file, ISO_8859_1);
      // A pipe, as from the shell's <(...), has no real path.
      Path identity = Files.isRegularFile(file) ? file.toRealPath() : file;
      if (!beingRead.add(identity)) {
        throw error.apply(shown + " includes itself.");
      }
      read(file.toString(), text);
      beingRead.remove(identity);
      return this;
    } catch (IOException e) {
      throw error.apply("Cannot read " + shown + ": " + FileErrors.reason(e));
    }
  }

  public void add(Directive directive) {
    boolean isInclude = directive.name().equalsIgnoreCase("include");
    if (isInclude && directive.values().size() != 1) {
      throw directive.error("include takes one path.");
    }
    try {
      if (isInclude) {
        for (Path file : matches(folder.resolve(pathIn(directive)))) {
          read(file, directive::error);
        }
        return;
      }
      if (directive.name().equalsIgnoreCase("dir") && directive.values().size() == 1) {
        folder = pathIn(directive);
      }
      directives.add(directive);
    } catch (SettingException e) {
      throw directive.error(e.explanation());
    }
  }

  /// All that was read, in order, with each `include` replaced by what it names.
  public List<Directive> directives() {
    return List.copyOf(directives);
  }

  public static String withoutMark(String text) {
    return text.startsWith(BYTE_ORDER_MARK) ? text.substring(BYTE_ORDER_MARK.length()) : text;
  }

  private static Path pathIn(Directive directive) {
    return Path.of(Types.PATH.parse(directive.values().getFirst()));
  }

  /// The files that a path with wildcards stands for, in alphabetical order. There may be none.
  private static List<Path> matches(Path pattern) {
    if (!pattern.toString().matches(".*[*?\\[].*")) {
      return List.of(pattern);
    }
    Path parent = pattern.getParent();
    String name = String.valueOf(pattern.getFileName());
    var glob = new Glob(name.getBytes(UTF_8));
    var found = new ArrayList<Path>();
    for (Path folder : matches(parent == null ? Path.of("") : parent)) {
      if (!Files.isDirectory(folder)) {
        continue;
      }
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
        for (Path file : files) {
          String candidate = ByteText.encode(String.valueOf(file.getFileName()));
          if (glob.matches(candidate) && (name.startsWith(".") || !candidate.startsWith("."))) {
            found.add(file);
          }
        }
      } catch (IOException e) {
        throw new SettingException(
            "Cannot list " + ByteText.encode(folder.toString()) + ": " + FileErrors.reason(e));
      }
    }
    return found.stream().sorted().toList();
  }
}
