package dev.larder.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.resp.RespClient;
import dev.larder.server.config.ConfigFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The small files, as version 0.1 wrote them. Never write them anew.
class StoredFilesTest {
  private static final Path FIRST = Path.of("src/test/resources/files/0.1");

  @TempDir Path folder;

  @Test
  void aRewrittenConfigurationGivesItsSettingsAndUsers() throws IOException {
    Path file = copy("larder.conf");
    LarderServer.Builder loaded = LarderServer.builder().configFile(file);
    assertThat(new ConfigFile().read(file).directives())
        .filteredOn(line -> !line.name().equals("user"))
        .isNotEmpty()
        .allSatisfy(
            line -> assertThat(loaded.get(line.name())).isEqualTo(String.join(" ", line.values())));
    try (var larder = start(builder -> builder.configFile(file).set("min-replicas-to-ack", "0"))) {
      assertHasUsers(larder.connect());
    }
  }

  @Test
  void aSavedAclFileGivesItsUsers() throws IOException {
    copy("users.acl");
    try (var larder = start(builder -> builder.set("aclfile", "users.acl"))) {
      assertHasUsers(larder.connect());
    }
  }

  @Test
  void aNodesFileGivesItsIdAndItsMap() throws IOException {
    Path file = copy("nodes.conf");
    try (var larder = start(builder -> builder.set("cluster-enabled", "yes"))) {
      RespClient client = larder.connect();
      assertThat(client.run("CLUSTER NODES").asText().replace("txt:", "").lines())
          .containsExactly(
              "a".repeat(40) + " 127.0.0.1:7000@0 myself,master - 0 0 9 connected 0-99 200",
              "b".repeat(40)
                  + " 127.0.0.1:7001@0 slave,fail "
                  + "a".repeat(40)
                  + " 0 0 9 disconnected",
              "c".repeat(40)
                  + " 127.0.0.3:6379@0,cache.example master - 0 0 9 connected 100-199 201-16383");
      assertThat(file).content().endsWith(client.run("CLUSTER GETMAP").asText());
    }
  }

  @Test
  void aNodesFileOfALaterFormatIsRefusedAndKept() throws IOException {
    String later = Files.readString(FIRST.resolve("nodes.conf")).replace("map 1", "map 2");
    Path file = Files.writeString(folder.resolve("nodes.conf"), later);
    assertThatThrownBy(() -> start(builder -> builder.set("cluster-enabled", "yes")))
        .hasMessageContaining("needs a newer Larder");
    assertThat(file).hasContent(later);
  }

  private static void assertHasUsers(RespClient client) {
    assertThat(client.run("AUTH retired old").asText()).startsWith("WRONGPASS");
    assertThat(client.run("AUTH ann secret")).hasToString("+OK");
    assertThat(client.run("SET cart:1 tea")).hasToString("+OK");
    assertThat(client.run("STRLEN price:1")).hasToString(":0");
    assertThat(client.run("PUBLISH news:1 hello")).hasToString(":0");
    for (String refused : new String[] {"SET price:1 2", "PUBLISH other hello", "FLUSHALL"}) {
      assertThat(client.run(refused).asText()).startsWith("NOPERM");
    }
  }

  private Path copy(String name) throws IOException {
    return Files.copy(FIRST.resolve(name), folder.resolve(name));
  }

  private TestServer start(Consumer<LarderServer.Builder> settings) {
    return new TestServer(
        settings.andThen(
            builder -> builder.dir(folder).set("save", "").set("loglevel", "nothing")));
  }
}
