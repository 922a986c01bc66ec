package dev.larder.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.Transaction;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.params.ClientKillParams;
import redis.clients.jedis.params.LCSParams;
import redis.clients.jedis.params.SetParams;

class JedisTest {
  private static final String PASSWORD = "open-sesame";

  private final TestServer larder = new TestServer(builder -> builder.set("requirepass", PASSWORD));

  @AfterEach
  void close() {
    larder.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"RESP2", "RESP3"})
  void servesAsACache(RedisProtocol protocol) {
    try (Jedis jedis = connect(protocol)) {
      try (Pipeline pipeline = jedis.pipelined()) {
        IntStream.range(0, 2000)
            .forEach(n -> pipeline.set("key:" + n, "value " + n, SetParams.setParams().px(100)));
      }
      assertThat(jedis.mget("key:0", "key:1999", "other"))
          .containsExactly("value 0", "value 1999", null);
      larder.clock.advance(Duration.ofMillis(101));
      assertThat(jedis.get("key:0")).isNull();
      try (Transaction transaction = jedis.multi()) {
        transaction.incr("n");
        transaction.rpush("list", "a", "b");
        assertThat(transaction.exec()).containsExactly(1L, 2L);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"RESP2", "RESP3"})
  void readsWhatTheServerSaysOfItself(RedisProtocol protocol) {
    try (Jedis jedis = connect(protocol)) {
      jedis.configSet("slowlog-log-slower-than", "0");
      jedis.mset("a", "ohmytext", "b", "mynewtext");
      assertThat(jedis.slowlogGet(1).getFirst().getArgs()).startsWith("MSET", "a");
      assertThat(jedis.lcs("a", "b", LCSParams.LCSParams().idx()).getMatches()).hasSize(2);
      assertThat(jedis.info()).contains("redis_version:8.0.2", "tcp_port:" + larder.server.port());
      assertThat(jedis.clientInfo()).contains("name=tester", "lib-name=jedis");
      assertThat(jedis.memoryStats()).containsEntry("keys.count", 2L);
      assertThat(jedis.commandInfo("mset").get("mset").getStep()).isEqualTo(2);
      assertThat(jedis.commandDocs("get").get("get").getGroup()).isEqualTo("string");
      assertThat(jedis.latencyLatest()).isEmpty();
    }
  }

  @Test
  void aKilledClientLosesItsConnection() {
    try (Jedis killer = connect(RedisProtocol.RESP3);
        Jedis victim = connect(RedisProtocol.RESP3)) {
      assertThat(
              killer.clientKill(
                  ClientKillParams.clientKillParams().id(Long.toString(victim.clientId()))))
          .isOne();
      assertThatThrownBy(victim::ping).isInstanceOf(JedisConnectionException.class);
    }
  }

  private Jedis connect(RedisProtocol protocol) {
    return new Jedis(
        new HostAndPort("127.0.0.1", larder.server.port()),
        DefaultJedisClientConfig.builder()
            .protocol(protocol)
            .password(PASSWORD)
            .clientName("tester")
            .timeoutMillis(60_000)
            .build());
  }
}
