package dev.larder.engine.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.Gate;
import dev.larder.engine.command.Traits;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MonitorsTest {
  private final TestEngine larder = new TestEngine();
  private final TestClient monitor = larder.connect();

  @BeforeEach
  void watch() {
    assertThat(monitor.run("MONITOR")).hasToString("+OK");
  }

  @AfterEach
  void close() {
    larder.close();
  }

  @Test
  void aLineHasTheTimeTheSenderAndTheQuotedWords() {
    larder.advance(7);
    larder.run("SET a \"two\\r\\nlines\"");
    assertThat(monitor.receive())
        .hasToString("[+1893456000.007000 [0 127.0.0.1:50001] \"SET\" \"a\" \"two\\r\\nlines\"]");
  }

  @Test
  void showsEachCommandOnceWhenItRuns() {
    larder.connect().block("BLPOP l 0");
    List.of("MULTI", "LPUSH l x", "EXEC", "SLOWLOG LEN", "NOTHING", "GET", "INCRBY a x")
        .forEach(larder::run);
    assertThat(shown()).containsExactly("BLPOP l 0", "MULTI", "LPUSH l x", "EXEC", "INCRBY a x");
  }

  @Test
  void passwordsShowNeitherHereNorInTheSlowLog() {
    larder.settings.slowLogMicros = 0;
    List.of(
            "AUTH secret",
            "AUTH me secret",
            "AUTH a b secret",
            "HELLO 9 AUTH me secret",
            "HELLO AUTH me secret",
            "MULTI",
            "AUTH secret",
            "EXEC")
        .forEach(larder::run);
    assertThat(shown())
        .hasSize(8)
        .contains("AUTH (redacted)")
        .noneMatch(line -> line.contains("secret"));
    assertThat(larder.run("SLOWLOG GET -1")).contains("(redacted)").doesNotContain("secret");
  }

  @Test
  void aLineNeverLandsInsideTheMonitorsOwnReply() {
    Stream.of("MULTI", "PING", "EXEC").forEach(word -> monitor.send(List.of(word)));
    assertThat(monitor.receive()).hasSize(5).element(3).hasToString("*[+PONG]");
    assertThat(monitor.run("GET a")).hasToString("-ERR Replica can't interact with the keyspace");
  }

  @Test
  void norWhenAnotherClientInterruptsItsBusyScript() {
    larder.engine.gates().set(new SlowCommands(), true);
    larder.engine.scripting().whileBusy(() -> larder.run("RESET").equals("+RESET"));
    monitor.send(List.of("MULTI"));
    monitor.send(List.of("EVAL", "for i = 1, 3 do redis.call('KEYS', '*') end return 7", "0"));
    monitor.receive();
    monitor.send(List.of("EXEC"));
    assertThat(monitor.receive().getFirst()).hasToString("*[:7]");
    assertThat(larder.run("INFO commandstats")).contains("cmdstat_reset");
  }

  @Test
  void aHugeRequestIsCutShort() {
    larder.connect().call(List.of("SET", "a", "x".repeat((1 << 20) + 5), "NX"));
    assertThat(shown().getFirst().substring(1 << 20))
        .endsWith("x... (5 more bytes) ... (1 more arguments)");
  }

  @Test
  void resetEndsIt() {
    assertThat(monitor.run("RESET")).hasToString("+RESET");
    larder.run("PING");
    assertThat(monitor.receive()).isEmpty();
  }

  private final class SlowCommands implements Gate {
    @Override
    public Stage stage() {
      return Stage.ROUTING;
    }

    @Override
    public void check(Call call, Traits traits) {
      larder.advance(larder.settings.busyMillis);
    }
  }

  private List<String> shown() {
    return monitor.receive().stream()
        .map(line -> line.asText().split("] ", 2)[1].replace("\"", ""))
        .toList();
  }
}
