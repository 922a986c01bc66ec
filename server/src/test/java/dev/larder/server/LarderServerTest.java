package dev.larder.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.resp.RespClient;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class LarderServerTest {
  @Test
  void servesUntilClosedAndLeavesNoThread() {
    try (var larder = new TestServer()) {
      RespClient client = larder.connect();
      assertThat(client.run("SET lease held PX 100")).hasToString("+OK");
      larder.clock.advance(Duration.ofMillis(100));
      assertThat(larder.connect().run("GET lease")).hasToString("\"held\"");
      larder.clock.advance(Duration.ofMillis(1));
      assertThat(client.run("GET lease")).hasToString("$nil");
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("larder"));
  }

  @Test
  void aPortInUseIsNamed() {
    try (var larder = new TestServer()) {
      int port = larder.server.port();
      assertThatThrownBy(() -> LarderServer.builder().port(port).start())
          .hasMessageContaining("Cannot listen on 127.0.0.1 port " + port);
    }
  }
}
