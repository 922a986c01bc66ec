package dev.larder.server.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.server.TestServer;
import dev.larder.server.process.LineLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/// Compares the declarations with what `scripts/record-settings` recorded of real Redis.
class RedisSettingsTest {
  private static final List<String> BAD_VALUES = List.of("z z z", "-99999999999");
  private static final Set<String> OTHER_DEFAULT = Set.of("io-threads", "save");
  private static final Set<String> OTHER_ERRORS = Set.of("locale-collate", "tls-port");
  private static final Map<String, String> MORE_CHOICES =
      Map.of("maxmemory-policy", ", volatile-adaptive, allkeys-adaptive");

  @Test
  void everySettingHasRedissDefaultAndErrors() throws IOException {
    List<String> rows = Files.readAllLines(Path.of("src/test/resources/redis-settings.tsv"));
    assertThat(rows).hasSizeGreaterThan(200);
    try (var larder = new TestServer(builder -> builder.log(new LineLog(_ -> {})))) {
      RespClient client = larder.connect();
      List<String> listed =
          client.run("CONFIG GET *").asList().stream().map(Reply::asText).toList();
      for (String row : rows) {
        String[] cells = row.split("\t", -1);
        String name = cells[0];
        assertThat(listed).contains(name);
        String initial = listed.get(listed.indexOf(name) + 1);
        if (cells.length > 1 && !OTHER_DEFAULT.contains(name)) {
          assertThat(initial).as(name).isEqualTo(cells[1]);
        }
        for (int i = 2; i < cells.length && !OTHER_ERRORS.contains(name); i++) {
          Reply reply = client.call("CONFIG", "SET", name, BAD_VALUES.get(i - 2));
          assertThat(reply.toString())
              .as(name)
              .endsWith(cells[i] + MORE_CHOICES.getOrDefault(name, ""));
          client.call("CONFIG", "SET", name, initial);
        }
      }
    }
  }
}
