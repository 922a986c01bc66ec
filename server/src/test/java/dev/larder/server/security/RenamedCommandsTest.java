package dev.larder.server.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.resp.RespClient;
import dev.larder.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RenamedCommandsTest {
  @TempDir Path folder;

  @Test
  void linesHideAndRenameCommandsAndSurviveARewrite() throws IOException {
    String lines =
        """
        rename-command FLUSHALL ""
        rename-command CONFIG b840fc02
        rename-command FAILOVER ""
        """;
    try (var larder = start(lines)) {
      RespClient client = larder.connect();
      assertThat(client.run("FLUSHALL").asText()).startsWith("ERR unknown command");
      assertThat(client.run("CONFIG GET port").asText()).startsWith("ERR unknown command");
      assertThat(client.run("B840FC02 GET *").toString()).contains("port").doesNotContain("b840");
      assertThat(client.run("b840fc02 REWRITE")).hasToString("+OK");
    }
    assertThat(folder.resolve("redis.conf")).content().contains(lines);
  }

  @ParameterizedTest
  @CsvSource({
    "rename-command FLUSHAL s3cret, no such command",
    "rename-command KEYS GET, already exists",
    "rename-command KEYS s3cret s3cret, wrong number of arguments"
  })
  void aBadLineStopsTheStart(String line, String cause) {
    assertThatThrownBy(() -> start(line).close())
        .hasMessageContaining(cause)
        .hasMessageNotContaining("s3cret");
  }

  private TestServer start(String lines) throws IOException {
    Path file = Files.writeString(folder.resolve("redis.conf"), "save \"\"\n" + lines);
    return new TestServer(builder -> builder.configFile(file));
  }
}
