package dev.larder.engine.compat;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/// The folder of cases and recordings. Each file is a list of blocks: a line, and the indented
/// lines after it. Blank lines, and those that start with `#`, do not count.
final class CaseFiles {
  private static final Path FOLDER = Path.of("src/test/cases");

  private CaseFiles() {}

  /// The names of the files with that ending, without it.
  static List<String> named(String ending) {
    try (var files = Files.list(FOLDER)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(ending))
          .map(name -> name.substring(0, name.length() - ending.length()))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Each ends in a line break. A file that is not there has none.
  static List<String> blocks(String file) {
    Path path = FOLDER.resolve(file);
    try {
      String text = Files.exists(path) ? Files.readString(path).replace("\uFEFF", "") : "";
      String lines = text.replace("\r\n", "\n").replaceAll("(?m)^[ \t]*(#.*)?(\n|\\z)", "");
      return Arrays.stream(lines.split("\n(?![ \t])", -1))
          .filter(block -> !block.isEmpty())
          .map(block -> block + "\n")
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Map<String, String> blocksByFirstLine(String file) {
    return blocks(file).stream()
        .collect(toMap(block -> block.substring(0, block.indexOf('\n')), block -> block));
  }

  static void write(String file, List<String> blocks) {
    try {
      Files.writeString(
          FOLDER.resolve(file), "# From Redis 8.0, by scripts/record.\n" + String.join("", blocks));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
