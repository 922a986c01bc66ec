package dev.larder.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.server.LarderServer;
import dev.larder.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigCommandsTest {
  private static final String FAILED = "-ERR CONFIG SET failed (possibly related to argument ";

  @TempDir Path folder;

  @Test
  void getsByNameAliasOrPattern() {
    try (var larder = new TestServer()) {
      RespClient client = larder.connect();
      assertThat(client.run("CONFIG GET lfu-LOG* lfu-log-factor nope user"))
          .hasToString("*[\"lfu-log-factor\", \"10\"]");
      assertThat(client.run("CONFIG GET port").asList().getLast().asText())
          .isEqualTo("" + larder.server.port());
      assertThat(client.run("CONFIG GET watchdog*")).hasToString("*[]");
      client.run("HELLO 3");
      assertThat(client.run("CONFIG GET SLAVE-priority"))
          .hasToString("%[\"SLAVE-priority\", \"100\"]");
    }
  }

  @Test
  void setsAllOrNothing() {
    try (var larder = new TestServer()) {
      RespClient client = larder.connect();
      assertThat(client.run("CONFIG SET hz 20 timeout x"))
          .hasToString(FAILED + "'timeout') - argument couldn't be parsed into an integer");
      assertThat(client.run("CONFIG SET hz 20 HZ 30"))
          .hasToString(FAILED + "'HZ') - duplicate parameter");
      assertThat(client.run("CONFIG SET hz 20 databases 1"))
          .hasToString(FAILED + "'databases') - can't set immutable config");
      assertThat(client.run("CONFIG SET hz 20 nope 1"))
          .hasToString("-ERR Unknown option or number of arguments for CONFIG SET - 'nope'");
      assertThat(client.run("CONFIG SET hz 20 timeout")).hasToString("-ERR syntax error");
      assertThat(client.run("CONFIG GET hz")).hasToString("*[\"hz\", \"10\"]");
    }
  }

  @Test
  void changesApplyToTheNextCommand() {
    try (var larder = new TestServer()) {
      RespClient client = larder.connect();
      client.run("SET key value");
      assertThat(client.run("CONFIG SET maxmemory 1 requirepass secret")).hasToString("+OK");
      assertThat(client.run("SET other value").toString()).startsWith("-OOM");
      assertThat(larder.connect().run("GET key").toString()).startsWith("-NOAUTH");
      client.run("CONFIG SET maxmemory-policy allkeys-lru");
      client.run("SET other value");
      assertThat(client.run("GET key")).hasToString("$nil");
    }
  }

  @Test
  void everyEvictionPolicyCanBeSetWhileFull() {
    try (var larder = new TestServer()) {
      RespClient client = larder.connect();
      client.run("CONFIG SET maxmemory 20kb");
      for (String keys : List.of("allkeys-", "volatile-")) {
        for (String order : List.of("lru", "adaptive", "lfu", "random")) {
          assertThat(client.run("CONFIG SET maxmemory-policy " + keys + order)).hasToString("+OK");
          for (int i = 0; i < 30; i++) {
            assertThat(client.call("SETEX", keys + order + i, "1000", "v".repeat(1000)))
                .hasToString("+OK");
          }
          assertThat(client.run("DBSIZE").asLong()).isBetween(15L, 20L);
        }
      }
    }
  }

  @Test
  void protectedSettingsNeedLeave() throws IOException {
    try (var larder = new TestServer()) {
      assertThat(larder.connect().call("CONFIG", "SET", "dir", folder.toString()))
          .hasToString(FAILED + "'dir') - can't set protected config");
    }
    try (var larder = new TestServer(builder -> builder.set("enable-protected-configs", "local"))) {
      RespClient client = larder.connect();
      assertThat(client.call("CONFIG", "SET", "dir", folder.toString())).hasToString("+OK");
      assertThat(client.run("CONFIG GET dir").asList().getLast().asText())
          .isEqualTo(folder.toRealPath().toString());
      assertThat(client.run("CONFIG REWRITE"))
          .hasToString("-ERR The server is running without a config file");
    }
  }

  @Test
  void rewritingChangesOnlyWhatDiffers() throws IOException {
    Path included = Files.writeString(folder.resolve("included.conf"), "timeout 5\n");
    Path file = folder.resolve("redis.conf");
    Files.writeString(
        file,
        """
        # Ours
        HZ 15
        maxmemory-clients   1GB
        timeout 4
        hz 20
        include '%s'
        io-threads-do-reads yes
        io-threads 2
        """
            .formatted(included)
            .replace("\n", "\r\n"));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(folder.resolve("link.conf"), file);

    try (var larder = new TestServer(builder -> builder.configFile(link))) {
      RespClient client = larder.connect();
      client.run("CONFIG SET hz 30 timeout 6 maxmemory 50% requirepass \"a b\\nport 1\"");
      for (int time = 0; time < 2; time++) {
        assertThat(client.run("CONFIG REWRITE")).hasToString("+OK");
        assertThat(Files.readString(file))
            .isEqualTo(
                """
                # Ours
                maxmemory-clients   1GB
                hz 30
                include '%s'
                io-threads-do-reads yes
                io-threads 2
                # Generated by CONFIG REWRITE
                port %d
                timeout 6
                requirepass "a b\\nport 1"
                maxmemory 50%%
                """
                    .formatted(included, larder.server.port())
                    .replace("\n", "\r\n"));
      }
      // An embedded server finds only at its start that it has no folder to save to.
      LarderServer.Builder restarted = LarderServer.builder().configFile(link).set("save", "");
      List<Reply> running = client.run("CONFIG GET *").asList();
      for (int i = 0; i < running.size(); i += 2) {
        assertThat(restarted.get(running.get(i).asText())).isEqualTo(running.get(i + 1).asText());
      }
    }
    assertThat(link).isSymbolicLink();
    assertThat(included).hasContent("timeout 5");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-r-----");
  }
}
