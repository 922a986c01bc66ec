package dev.larder.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.snapshot.Samples;
import dev.larder.resp.RespClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MigrateTest {
  private final TestServer source = start();
  private final TestServer target = start();
  private final RespClient from = source.connect();
  private final RespClient to = target.connect();

  @AfterEach
  void close() {
    source.close();
    target.close();
  }

  @Test
  void movesEveryTypeWithItsDeadline() {
    Samples.all(20).forEach(from::run);
    from.run("SETRANGE large 3000000 end");
    from.run("CONFIG SET rdbcompression no");
    String digest = from.run("DEBUG DIGEST").asText();
    List<String> keys = from.run("KEYS *").asList().stream().map(key -> key.asText()).toList();
    assertThat(migrate("'' 0 60000 KEYS absent " + String.join(" ", keys))).isEqualTo("+OK");
    assertThat(from.run("DBSIZE")).hasToString(":0");
    from.run("SELECT 3");
    assertThat(migrate("elsewhere 3 60000")).isEqualTo("+OK");
    assertThat(migrate("elsewhere 3 60000")).isEqualTo("+NOKEY");
    assertThat(to.run("DEBUG DIGEST").asText()).isEqualTo(digest);
  }

  @Test
  void onlyWhatTheTargetTookIsRemoved() {
    from.run("MSET a 1 b 2");
    to.run("SET a taken");
    assertThat(migrate("a 99 60000")).contains("replied with error: ERR DB index");
    assertThat(migrate("'' 0 60000 KEYS a b")).contains("replied with error: BUSYKEY");
    assertThat(from.run("MGET a b")).hasToString("*[\"1\", $nil]");
    assertThat(to.run("MGET a b")).hasToString("*[\"taken\", \"2\"]");
    target.server.dropConnections();
    while (!migrate("a 0 60000 COPY REPLACE").equals("+OK")) {
      Thread.onSpinWait();
    }
    assertThat(from.run("GET a")).isEqualTo(target.connect().run("GET a"));
    assertThat(from.run("INFO stats").asText()).contains("migrate_cached_sockets:1");
    source.clock.advance(Duration.ofSeconds(11));
    source.server.catchUp();
    assertThat(from.run("INFO stats").asText()).contains("migrate_cached_sockets:0");
  }

  @Test
  void credentialsServeOneRequestAndStayOutOfLogs() {
    to.run("CONFIG SET requirepass secret");
    from.run("CONFIG SET slowlog-log-slower-than 0");
    from.run("MSET a 1 b 2");
    assertThat(migrate("a 0 60000 AUTH wrong")).contains("WRONGPASS");
    assertThat(migrate("a 0 60000 AUTH2 default secret")).isEqualTo("+OK");
    assertThat(migrate("b 0 60000")).contains("NOAUTH");
    assertThat(from.run("SLOWLOG GET").toString()).doesNotContain("secret", "wrong");
  }

  @Test
  void permissionsCoverTheKeysThatWouldMove() {
    List.of("SET theirs 1", "ACL SETUSER ann on nopass +@all ~own*", "AUTH ann x")
        .forEach(from::run);
    assertThat(migrate("'' 0 60000 AUTH KEYS KEYS own")).isEqualTo("+NOKEY");
    assertThat(migrate("'' 0 60000 KEYS own theirs")).startsWith("-NOPERM");
    assertThat(migrate("theirs 0 60000 AUTH2 KEYS own")).startsWith("-NOPERM");
    assertThat(migrate("theirs 0 60000 KEYS own")).contains("must be set to the empty string");
  }

  @Test
  void aSilentOrMissingTargetCostsNoKey() throws IOException {
    from.run("SET a 1");
    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThat(from.run("MIGRATE 127.0.0.1 " + silent.getLocalPort() + " a 0 50").asText())
          .startsWith("IOERR error or timeout");
    }
    assertThat(from.run("MIGRATE 127.0.0.1 70000 a 0 50").asText()).startsWith("IOERR");
    assertThat(from.run("GET a").asText()).isEqualTo("1");
  }

  private String migrate(String rest) {
    return from.run("MIGRATE 127.0.0.1 " + target.server.port() + " " + rest).toString();
  }

  private static TestServer start() {
    return new TestServer(builder -> builder.set("enable-debug-command", "yes"));
  }
}
