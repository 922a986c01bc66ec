package dev.larder.server.console;

import dev.larder.resp.Reply;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/// Reads the reply to `INFO`.
final class InfoText {
  private InfoText() {}

  static Map<String, String> fields(Reply info) {
    return pairs(info.asText().substring("txt:".length()).lines(), ":");
  }

  /// The parts of a value such as `keys=1,expires=0`.
  static Map<String, String> parts(String value) {
    return pairs(Stream.of(value.split(",")), "=");
  }

  private static Map<String, String> pairs(Stream<String> texts, String separator) {
    var pairs = new LinkedHashMap<String, String>();
    texts
        .map(text -> text.split(separator, 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> pairs.put(pair[0], pair[1]));
    return pairs;
  }
}
