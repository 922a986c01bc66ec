package dev.larder.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.models.command.CommandDetailParser;
import io.lettuce.core.protocol.ProtocolVersion;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LettuceTest {
  private final TestServer larder = new TestServer();
  private final RedisClient client =
      RedisClient.create(RedisURI.create("127.0.0.1", larder.server.port()));

  @AfterEach
  void close() {
    client.shutdown();
    larder.close();
  }

  @ParameterizedTest
  @EnumSource
  void servesAsACache(ProtocolVersion protocol) {
    RedisCommands<String, String> redis = connect(protocol);
    assertThat(redis.set("lease", "held", SetArgs.Builder.nx().px(100))).isEqualTo("OK");
    assertThat(redis.set("lease", "taken", SetArgs.Builder.nx())).isNull();
    assertThat(redis.pttl("lease")).isEqualTo(100);
    larder.clock.advance(Duration.ofMillis(101));
    assertThat(redis.get("lease")).isNull();

    var popped = client.connect().async().blpop(0, "jobs");
    redis.lpush("jobs", "first");
    assertThat(popped.toCompletableFuture().join().getValue()).isEqualTo("first");
  }

  @ParameterizedTest
  @EnumSource
  void readsWhatTheServerSaysOfItself(ProtocolVersion protocol) {
    RedisCommands<String, String> redis = connect(protocol);
    assertThat(CommandDetailParser.parse(redis.command()))
        .hasSize(redis.commandCount().intValue())
        .extracting(
            detail -> tuple(detail.getName(), detail.getArity(), detail.getLastKeyPosition()))
        .contains(tuple("get", 2, 1), tuple("blpop", -3, -2), tuple("config", -2, 0));
    assertThat(redis.time()).containsExactly("1893456000", "0");
    assertThat(redis.clientList()).contains("lib-name=Lettuce");
    assertThat(redis.info("replication")).contains("role:master");
  }

  private RedisCommands<String, String> connect(ProtocolVersion protocol) {
    client.setOptions(ClientOptions.builder().protocolVersion(protocol).build());
    return client.connect().sync();
  }
}
