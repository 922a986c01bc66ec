package dev.larder.engine.compat;

import dev.larder.resp.Reply;
import java.util.ArrayList;
import java.util.List;

/// All that a client can learn of a key, in a form that can be compared.
///
/// @param value its type and content, or `none`
/// @param millisLeft as `PTTL` gives it
record KeyState(String value, long millisLeft) {
  /// A connection of its own, so that looking disturbs no transaction.
  private static final int CLIENT = 9;

  /// Reads a key of database 0. This removes it if it has expired.
  static KeyState of(Subject subject, String key) {
    read(subject, "HELLO 2");
    String type = read(subject, "TYPE " + key).asText();
    return new KeyState(
        (type + " " + content(subject, type, key)).strip(), read(subject, "PTTL " + key).asLong());
  }

  /// The steps by which a row shows this state.
  String probe(String key) {
    String reader = reader(value.split(" ", 2)[0], key);
    return "TYPE %s; PTTL %s%s".formatted(key, key, reader.isEmpty() ? "" : "; " + reader);
  }

  private static String content(Subject subject, String type, String key) {
    if (type.equals("none")) {
      return "";
    }
    Reply content = read(subject, reader(type, key));
    return content + (type.equals("hash") ? fieldDeadlines(subject, key, content.asList()) : "");
  }

  private static String reader(String type, String key) {
    return switch (type) {
      case "string" -> "GET " + key;
      case "hash" -> "HGETALL " + key + " ~any-pair-order";
      case "list" -> "LRANGE " + key + " 0 -1";
      case "set" -> "SMEMBERS " + key + " ~any-order";
      case "zset" -> "ZRANGE " + key + " 0 -1 WITHSCORES";
      case "stream" -> "XRANGE " + key + " - +";
      default -> "";
    };
  }

  private static String fieldDeadlines(Subject subject, String key, List<Reply> pairs) {
    var request =
        new ArrayList<>(List.of("HPTTL", key, "FIELDS", String.valueOf(pairs.size() / 2)));
    for (int i = 0; i < pairs.size(); i += 2) {
      request.add(pairs.get(i).asText());
    }
    Reply left = subject.call(CLIENT, request);
    return left.isError() || left.asList().stream().allMatch(millis -> millis.asLong() == -1)
        ? ""
        : " with fields' PTTL " + left;
  }

  private static Reply read(Subject subject, String request) {
    Step step = Step.parse(request);
    return step.match().apply(subject.call(CLIENT, step.words()));
  }
}
