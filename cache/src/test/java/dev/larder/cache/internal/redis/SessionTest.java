package dev.larder.cache.internal.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.cache.internal.store.Watch;
import dev.larder.cache.testing.Eventually;
import dev.larder.cache.testing.TestServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SessionTest {
  @AutoClose private final TestServer server = TestServer.start();
  @AutoClose private final RedisClient client = RedisClient.create();

  /// This session has no listener, so it stays in the moment before Lettuce would call one.
  @Test
  void whoeverFirstSeesTheConnectionLostEndsTheTrustInLocalCopies() {
    var connection = client.connect(Session.CODEC, RedisURI.create(server.url()));
    var session =
        new Session(
            connection,
            new LinkSettings(Eventually.LIMIT, false),
            Heartbeat.send(connection).join(),
            false,
            Duration.ZERO);
    Watch watch = session.watches().watch("key");

    connection.close();
    assertThat(session.isTrusted(System.nanoTime())).isTrue();

    assertThat(session.isOpen()).isFalse();
    assertThat(session.isTrusted(System.nanoTime())).isFalse();
    assertThat(watch.hasFired()).isTrue();
  }
}
