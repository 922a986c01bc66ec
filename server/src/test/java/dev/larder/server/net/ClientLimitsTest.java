package dev.larder.server.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.resp.RespClient;
import dev.larder.server.TestServer;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class ClientLimitsTest {
  @Test
  void maxclientsRefusesOneMore() {
    try (var larder = with("maxclients", "1")) {
      RespClient first = larder.connect();
      first.run("PING");
      assertThat(larder.connect().receive()).hasToString("-ERR max number of clients reached");
      assertThat(first.run("PING")).hasToString("+PONG");
    }
  }

  @Test
  void timeoutClosesAnIdleClientButNotABlockedOne() {
    try (var larder = with("timeout", "10")) {
      RespClient idle = larder.connect();
      RespClient blocked = larder.connect();
      idle.run("PING");
      blocked.sendRaw("PING\r\nBLPOP q 0\r\n");
      blocked.receive();
      larder.clock.advance(Duration.ofSeconds(11));
      assertDropped(idle::receive);
      larder.connect().run("RPUSH q a");
      assertThat(blocked.receive()).hasToString("*[\"q\", \"a\"]");
    }
  }

  @ParameterizedTest
  @CsvSource({"client-query-buffer-limit, 1mb", "maxmemory-clients, 1mb"})
  void aRequestThatNeverEndsIsCutOff(String setting, String limit) {
    try (var larder = with(setting, limit)) {
      RespClient client = larder.connect();
      assertDropped(
          () -> {
            client.sendRaw("*2\r\n$4\r\nECHO\r\n$100000000\r\n" + "x".repeat(8 << 20));
            client.receive();
          });
      assertThat(larder.connect().run("PING")).hasToString("+PONG");
    }
  }

  @Test
  void aTransactionCountsTowardTheQueryBufferLimit() {
    try (var larder = with("client-query-buffer-limit", "1mb")) {
      RespClient client = larder.connect();
      client.run("MULTI");
      assertDropped(
          () -> IntStream.range(0, 12).forEach(_ -> client.call("ECHO", "x".repeat(100_000))));
    }
  }

  @Test
  void aReplyBeyondTheOutputLimitClosesItsClient() {
    try (var larder = with("client-output-buffer-limit", "normal 1mb 0 0")) {
      RespClient client = larder.connect();
      client.run("SETRANGE big 600000 x");
      assertThat(client.run("GET big").asText()).hasSize(600_001);
      assertDropped(() -> client.run("MGET big big"));
      assertThat(larder.connect().run("STRLEN big")).hasToString(":600001");
    }
  }

  @Test
  void aClientMustAuthenticateBeforeItSendsMuch() {
    try (var larder = with("requirepass", "secret")) {
      RespClient stranger = larder.connect();
      assertThat(stranger.run("GET a")).hasToString("-NOAUTH Authentication required.");
      stranger.sendRaw("*2\r\n$4\r\nECHO\r\n$20000\r\n");
      assertThat(stranger.receive())
          .hasToString("-ERR Protocol error: unauthenticated bulk length");

      RespClient friend = larder.connect();
      friend.send(List.of("AUTH", "secret"));
      friend.send(List.of("SET", "a", "x".repeat(20_000)));
      assertThat(List.of(friend.receive(), friend.receive())).hasToString("[+OK, +OK]");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "192.0.2.1, true, '', true",
    "192.0.2.1, true, secret, false",
    "192.0.2.1, false, '', false",
    "127.0.0.2, true, '', false",
    "::1, true, '', false"
  })
  void protectedModeDeniesOtherMachinesUntilThereIsAPassword(
      String peer, boolean on, String password, boolean denied) {
    assertThat(Acceptor.isDenied(InetAddress.ofLiteral(peer), on, !password.isEmpty()))
        .isEqualTo(denied);
  }

  private static TestServer with(String setting, String value) {
    return new TestServer(builder -> builder.set(setting, value));
  }

  private static void assertDropped(Runnable exchange) {
    assertThatThrownBy(exchange::run)
        .isInstanceOf(UncheckedIOException.class)
        .cause()
        .isNotInstanceOf(SocketTimeoutException.class);
  }
}
