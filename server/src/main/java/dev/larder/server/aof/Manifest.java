package dev.larder.server.aof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.larder.resp.Words;
import dev.larder.server.config.ByteText;
import dev.larder.server.config.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/// The list of a log's files, a line for each: `file appendonly.aof.1.base.rdb seq 1 type b`.
record Manifest(List<Part> parts) {
  static final String SUFFIX = ".manifest";
  static final Manifest EMPTY = new Manifest(List.of());

  private static final String BYTE_ORDER_MARK = ByteText.encode("\uFEFF");

  /// In the order of their lines.
  enum Kind {
    BASE("b"),
    /// Replaced by a rewrite, and yet to be deleted.
    HISTORY("h"),
    INCREMENT("i");

    private final String letter;

    Kind(String letter) {
      this.letter = letter;
    }
  }

  record Part(String name, long sequence, Kind kind) {
    private String line() {
      String word = ByteText.encode(name);
      String quoted = Words.quote(word);
      boolean plain = quoted.length() == word.length() + 2 && !word.matches(".*[ '].*");
      return "file " + (plain ? word : quoted) + " seq " + sequence + " type " + kind.letter + "\n";
    }
  }

  Manifest {
    parts = parts.stream().sorted(Comparator.comparing(Part::kind)).toList();
  }

  /// @throws IOException that names the file, the line and the problem
  static Manifest read(Path file) throws IOException {
    String text;
    try {
      text = Files.readString(file, ISO_8859_1);
    } catch (IOException e) {
      throw new IOException("Cannot read " + file + ": " + FileErrors.reason(e), e);
    }
    List<String> lines = text.replaceFirst("^" + BYTE_ORDER_MARK, "").lines().toList();
    var parts = new ArrayList<Part>();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).strip();
      try {
        if (!line.isEmpty() && !line.startsWith("#")) {
          parts.add(checkedAfter(parts, parse(line)));
        }
      } catch (IllegalArgumentException e) {
        throw new IOException(
            "Cannot load %s: in line %d, %s".formatted(file, i + 1, e.getMessage()), e);
      }
    }
    var manifest = new Manifest(parts);
    if (manifest.live().isEmpty()) {
      throw new IOException("Cannot load " + file + ": it lists no file of a log");
    }
    return manifest;
  }

  String text() {
    return parts.stream().map(Part::line).collect(joining());
  }

  /// The files that hold the data, in the order in which they load.
  List<Part> live() {
    return parts.stream().filter(part -> part.kind != Kind.HISTORY).toList();
  }

  List<Part> of(Kind kind) {
    return parts.stream().filter(part -> part.kind == kind).toList();
  }

  Manifest with(Part part) {
    return new Manifest(Stream.concat(parts.stream(), Stream.of(part)).toList());
  }

  /// One in which all these files are history.
  Manifest replacedBy(Part base, Part increment) {
    List<Part> history =
        parts.stream().map(part -> new Part(part.name, part.sequence, Kind.HISTORY)).toList();
    return new Manifest(history).with(base).with(increment);
  }

  /// Other pairs, such as Redis's `startoffset`, are dropped.
  private static Part parse(String line) {
    List<String> words = Words.split(line).orElse(List.of());
    var values = new HashMap<String, String>();
    for (int i = 0; i + 1 < words.size(); i += 2) {
      values.put(words.get(i).toLowerCase(Locale.ROOT), words.get(i + 1));
    }
    String name = values.getOrDefault("file", "");
    String sequence = values.getOrDefault("seq", "");
    String type = values.getOrDefault("type", "");
    require(
        words.size() % 2 == 0 && !name.isEmpty() && sequence.matches("[0-9]{1,18}"),
        "expected: file NAME seq NUMBER type LETTER");
    require(name.matches("[^/\\\\\0]+") && !name.matches("\\.\\.?"), "the name must not be a path");
    Kind kind =
        Stream.of(Kind.values())
            .filter(candidate -> candidate.letter.equals(type))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException("the type must be b, i or h"));
    return new Part(ByteText.decode(name), Long.parseLong(sequence), kind);
  }

  private static Part checkedAfter(List<Part> earlier, Part part) {
    for (Part other : earlier) {
      require(!other.name.equals(part.name), "a file comes twice");
      if (other.kind == part.kind && part.kind != Kind.HISTORY) {
        require(part.kind != Kind.BASE, "there is a second base");
        require(other.sequence < part.sequence, "the sequence numbers do not rise");
      }
    }
    return part;
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
