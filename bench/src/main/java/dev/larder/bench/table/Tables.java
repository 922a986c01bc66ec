package dev.larder.bench.table;

import dev.larder.bench.harness.BenchFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Parses tables. `docs/performance.md` describes their lines.
public final class Tables {
  private static final String EXTENSION = ".txt";
  private static final int DEFAULT_VALUE_BYTES = 16;
  private static final Pattern ROW = Pattern.compile("(\\d+(?:\\.\\d+)?)x(~?)");
  private static final Pattern MEMORY = Pattern.compile("(\\d+) (\\d+(?:\\.\\d+)?)x (.+)");

  /// The block that is being read.
  private static final class Draft {
    final List<Integer> sizes;
    final List<Block.Step> setUp = new ArrayList<>();
    final List<Block.Row> rows = new ArrayList<>();
    final List<Block.MemoryRow> memoryRows = new ArrayList<>();
    int valueBytes = DEFAULT_VALUE_BYTES;
    Optional<String> length = Optional.empty();

    Draft(String sizes) {
      this.sizes = Arrays.stream(sizes.split(" ", -1)).map(Tables::count).toList();
    }

    void add(String keyword, String rest) {
      switch (keyword) {
        case "per-key" -> setUp.add(new Block.Step(rest, false));
        case "per-member" -> setUp.add(new Block.Step(rest, true));
        case "value-bytes" -> valueBytes = count(rest);
        case "length" -> length = Optional.of(rest);
        case "memory" -> {
          Matcher row = match(MEMORY, rest, "a size, a target such as 0.7x and a description");
          memoryRows.add(
              new Block.MemoryRow(
                  count(row.group(1)), Double.parseDouble(row.group(2)), row.group(3)));
        }
        default -> {
          Matcher row =
              match(
                  ROW,
                  keyword,
                  "sizes, per-key, per-member, value-bytes, length, memory or a target such as 2x");
          rows.add(new Block.Row(rest, Double.parseDouble(row.group(1)), !row.group(2).isEmpty()));
        }
      }
    }

    Block finish(String table) {
      return new Block(table, sizes, valueBytes, setUp, length, rows, memoryRows);
    }
  }

  private Tables() {}

  /// The blocks of every table in a checkout, in order of the files' names.
  public static List<Block> readAll(Path checkout) {
    try (var files = Files.list(checkout.resolve("bench/tables"))) {
      var blocks = new ArrayList<Block>();
      for (Path file : files.filter(f -> f.toString().endsWith(EXTENSION)).sorted().toList()) {
        blocks.addAll(
            parse(file.getFileName().toString().replace(EXTENSION, ""), Files.readString(file)));
      }
      return blocks;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Block> parse(String table, String text) {
    var drafts = new ArrayList<Draft>();
    List<String> lines = text.replace("\uFEFF", "").lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).strip().replaceAll("\\s+", " ");
      try {
        if (!line.isEmpty() && !line.startsWith("#")) {
          read(line, drafts);
        }
      } catch (IllegalArgumentException e) {
        throw new BenchFailure(table + EXTENSION + ", line " + (i + 1) + ": " + e.getMessage());
      }
    }
    return drafts.stream().map(draft -> draft.finish(table)).toList();
  }

  private static void read(String line, List<Draft> drafts) {
    String[] parts = line.split(" ", 2);
    if (parts.length < 2) {
      throw new IllegalArgumentException("nothing follows '" + line + "'");
    } else if (parts[0].equals("sizes")) {
      drafts.add(new Draft(parts[1]));
    } else if (drafts.isEmpty()) {
      throw new IllegalArgumentException("a block starts with 'sizes'");
    } else {
      drafts.getLast().add(parts[0], parts[1]);
    }
  }

  private static int count(String word) {
    return Integer.parseInt(
        match(Pattern.compile("[1-9]\\d{0,8}"), word, "a positive number").group());
  }

  private static Matcher match(Pattern pattern, String text, String expected) {
    Matcher matcher = pattern.matcher(text);
    if (!matcher.matches()) {
      throw new IllegalArgumentException("expected " + expected + ", but found '" + text + "'");
    }
    return matcher;
  }
}
