package dev.larder.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.command.Command;
import java.util.List;
import org.junit.jupiter.api.Test;

class DispatcherTest {
  @Test
  void aBugInAHandlerBecomesOneErrorReply() {
    try (var larder = new TestEngine()) {
      Command broken =
          Command.named("BROKEN")
              .since("1.0.0")
              .complexity("O(1)")
              .summary("Fails half way.")
              .handler(
                  call -> {
                    call.reply().array(2);
                    throw new IllegalStateException("oops");
                  });
      larder.engine.commands().add("server", List.of(broken));
      assertThat(larder.run("BROKEN")).startsWith("-ERR internal error");
      assertThat(larder.faults.removeFirst()).hasMessage("oops");
      assertThat(larder.run("PING")).isEqualTo("+PONG");
    }
  }

  @Test
  void nothingButTheHandshakeRunsWithoutThePassword() {
    try (var larder = new TestEngine()) {
      larder.settings.password = "secret";
      larder.engine.settingsChanged();
      TestClient client = larder.connect();
      assertThat(client.run("GET a")).hasToString("-NOAUTH Authentication required.");
      assertThat(client.run("HELLO 3").asText()).startsWith("NOAUTH");
      assertThat(client.run("AUTH secre").asText()).startsWith("WRONGPASS");
      assertThat(client.run("AUTH other secret").asText()).startsWith("WRONGPASS");
      assertThat(client.run("HELLO 3 AUTH default secret").marker()).isEqualTo('%');
      assertThat(client.run("GET a")).hasToString("_nil");
      client.run("RESET");
      assertThat(client.run("GET a").isError()).isTrue();
    }
  }
}
