package dev.larder.server.config;

import dev.larder.resp.Words;
import java.util.List;
import java.util.stream.Collectors;

/// A setting's name and values, as one line of a file or one option gives them.
///
/// @param source the file, or wherever else it came from, for errors
/// @param line from 1; 0 if the source has no lines
public record Directive(String source, int line, String name, List<String> values) {
  /// A word as a file must have it.
  static String spell(String word) {
    return word.matches("[!-~&&[^\"'\\\\#]]+") ? word : Words.quote(word);
  }

  static IllegalArgumentException error(String source, int line, String problem) {
    String place = line == 0 ? source : source + ", line " + line;
    return new IllegalArgumentException(place + ": " + ByteText.decode(problem));
  }

  public IllegalArgumentException error(String problem) {
    return error(source, line, problem);
  }

  /// The setting's text once this is read, where earlier lines came to `earlier`.
  String textAfter(String earlier, Setting<?> setting) {
    if (setting.is(Setting.Trait.INSTRUCTION)) {
      return values.stream().map(Directive::spell).collect(Collectors.joining(" "));
    }
    // Taken as words, a comment could be a host to listen on or a pattern.
    if (values.stream().skip(1).anyMatch(word -> word.startsWith("#"))) {
      throw new SettingException(
          "wrong number of arguments", "A comment must stand on a line of its own.");
    }
    // As for Redis, a bare `save` is `save ""`.
    boolean lacking = values.isEmpty() && !setting.name().equals("save");
    if (lacking || (!setting.type().takesManyWords() && values.size() > 1)) {
      throw new SettingException(
          "wrong number of arguments",
          values.isEmpty() ? "The value is missing." : "It takes one word; quote any with spaces.");
    }

    String text = String.join(" ", values);
    boolean adds = setting.type().shape() == SettingType.Shape.LINES && !text.isEmpty();
    return adds ? (earlier + " " + text).strip() : text;
  }
}
