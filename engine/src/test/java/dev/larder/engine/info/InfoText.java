package dev.larder.engine.info;

import dev.larder.engine.TestEngine;
import dev.larder.resp.Reply;
import java.util.LinkedHashMap;
import java.util.Map;

/// Reads the reply of `INFO`.
public final class InfoText {
  private InfoText() {}

  public static Map<String, String> fields(Reply reply) {
    var fields = new LinkedHashMap<String, String>();
    reply
        .asText()
        .lines()
        .map(line -> line.split(":", 2))
        .filter(parts -> parts.length == 2)
        .forEach(parts -> fields.put(parts[0], parts[1]));
    return fields;
  }

  public static Map<String, String> of(TestEngine larder, String section) {
    return fields(larder.reply("INFO " + section));
  }
}
