package dev.larder.bench.harness;

import dev.larder.resp.Reply;
import java.util.Optional;

/// A reply to `INFO` or `CLUSTER INFO`.
public record Info(Reply reply) {
  public Optional<String> field(String name) {
    return reply
        .asText()
        .lines()
        .filter(line -> line.startsWith(name + ":"))
        .map(line -> line.substring(name.length() + 1))
        .findFirst();
  }

  public boolean has(String name, String value) {
    return field(name).filter(value::equals).isPresent();
  }
}
