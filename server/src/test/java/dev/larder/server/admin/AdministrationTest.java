package dev.larder.server.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.info.InfoText;
import dev.larder.resp.RespClient;
import dev.larder.server.TestServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class AdministrationTest {
  private final TestServer larder = new TestServer();
  private final RespClient client = larder.connect();

  @AfterEach
  void close() {
    larder.close();
  }

  @Test
  void infoDescribesTheProcessUntilResetstat() {
    client.run("NOTHING");
    assertThat(info())
        .containsEntry("process_id", Long.toString(ProcessHandle.current().pid()))
        .containsEntry("total_connections_received", "1")
        .containsKeys("os", "errorstat_ERR");
    assertThat(info().get("run_id")).matches("[0-9a-f]{40}");
    client.run("CONFIG RESETSTAT");
    assertThat(info())
        .containsEntry("total_connections_received", "0")
        .containsEntry("total_commands_processed", "1")
        .doesNotContainKeys("errorstat_ERR", "cmdstat_info");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void infoGivesResidentMemoryAndProcessorTime() {
    client.run("SETRANGE big 20000000 x");
    Map<String, String> info = info();
    assertThat(Long.parseLong(info.get("used_memory_rss")))
        .isBetween(
            Long.parseLong(info.get("used_memory")),
            Long.parseLong(info.get("total_system_memory")));
    double seconds =
        Double.parseDouble(info.get("used_cpu_user"))
            + Double.parseDouble(info.get("used_cpu_sys"));
    assertThat(seconds)
        .isPositive()
        .isLessThan(
            ProcessHandle.current().info().totalCpuDuration().orElseThrow().toSeconds() + 1.1);
  }

  @Test
  void infoCountsTheTimeForWhichTheEngineLockIsHeld() {
    long before = Long.parseLong(info().get("engine_lock_held_usec"));
    client.run("CONFIG SET slowlog-log-slower-than 0");
    client.run("SETRANGE big 20000000 x");
    long commandMicros = client.run("SLOWLOG GET 1").asList().getFirst().asList().get(2).asLong();
    assertThat(Long.parseLong(info().get("engine_lock_held_usec")) - before)
        .isGreaterThanOrEqualTo(commandMicros)
        .isPositive();
  }

  @Test
  void debugIsOffByDefault() {
    assertThat(client.run("DEBUG SLEEP 0").asText()).startsWith("ERR DEBUG command not allowed");
    assertThat(client.run("CONFIG SET enable-debug-command yes").isError()).isTrue();
    try (var open = new TestServer(builder -> builder.set("enable-debug-command", "local"))) {
      RespClient local = open.connect();
      assertThat(local.run("DEBUG SLEEP 0.011")).hasToString("+OK");
      assertThat(local.run("SLOWLOG GET").toString()).contains("SLEEP");
    }
  }

  @Test
  void aMonitorHearsOfOtherLoopsCommands() {
    client.run("MONITOR");
    for (int n = 0; n < 3; n++) {
      RespClient other = larder.connect();
      other.run("CONFIG GET port");
      other.run("ECHO " + n);
      assertThat(client.receive().asText()).endsWith("] \"ECHO\" \"" + n + "\"");
    }
  }

  @Test
  void aPausedPipelineGoesOnInOrder() {
    RespClient writer = larder.connect();
    client.run("CLIENT PAUSE 1000 WRITE");
    writer.sendRaw("GET n\r\nINCR n\r\nGET n\r\n");
    assertThat(writer.receive().isNull()).isTrue();
    assertThat(client.run("GET n").isNull()).isTrue();
    client.run("CLIENT UNPAUSE");
    assertThat(List.of(writer.receive(), writer.receive())).hasToString("[:1, \"1\"]");
  }

  private Map<String, String> info() {
    return InfoText.fields(client.run("INFO all"));
  }
}
