package dev.larder.sentinel;

import static dev.larder.sentinel.TestGroup.ask;
import static dev.larder.sentinel.TestGroup.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.server.LarderServer;
import io.lettuce.core.ReadFrom;
import io.lettuce.core.cluster.RedisClusterClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisCluster;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisDataException;

class EmbeddedClusterTest {
  private static final int KEYS = 100;

  @Test
  @Timeout(180)
  @SuppressWarnings("deprecation")
  void clientsLoseNothingThroughAMoveAndAFailover(@TempDir Path folder) {
    try (var cluster =
            EmbeddedCluster.start(2, 1, folder, server -> server.set("loglevel", "nothing"));
        var jedis =
            new JedisCluster(Set.of(new HostAndPort("127.0.0.1", cluster.port())), 60_000, 100)) {
      List<LarderServer> servers = cluster.servers();
      for (String shard : List.of("shard-1", "shard-2")) {
        assertThat(
                ask(cluster.sentinel(), "SENTINEL SET " + shard + " down-after-milliseconds 60000"))
            .hasToString("+OK");
      }
      assertThat(ask(cluster.sentinel(), "SENTINEL CLUSTER-REMOVE shard-1").asText())
          .contains("has slots");
      assertThat(ask(cluster.sentinel(), "SENTINEL CLUSTER-BALANCE shard-1 shard-2").asText())
          .contains("last shard");
      assertThat(ask(cluster.sentinel(), "SENTINEL REMOVE shard-1").asText())
          .contains("remove-shard");
      incrementAll(jedis, 1);

      assertThat(ask(cluster.sentinel(), "SENTINEL CLUSTER-BALANCE shard-1")).hasToString("+OK");
      long round = 1;
      while (ask(servers.get(1), "DBSIZE").asLong() > 0) {
        incrementAll(jedis, ++round);
      }
      incrementAll(jedis, ++round);

      assertThat(servers.get(2).awaitReplicas(1, Duration.ofMinutes(1))).isTrue();
      assertThat(ask(cluster.sentinel(), "SENTINEL FAILOVER shard-2")).hasToString("+OK");
      eventually(
          () ->
              assertThat(ask(servers.get(2), "GET k0").toString())
                  .endsWith(":" + servers.get(3).port()));
      eventually(
          () ->
              assertThat(ask(servers.get(0), "GET k0").toString())
                  .endsWith(":" + servers.get(3).port()));
      eventually(() -> assertThat(ask(servers.get(3), "DEL absent")).hasToString(":0"));
      incrementAll(jedis, ++round);

      String last = Long.toString(round);
      var lettuce = RedisClusterClient.create("redis://127.0.0.1:" + cluster.port());
      try (var connection = lettuce.connect()) {
        assertThat(connection.sync().get("k7")).isEqualTo(last);
        connection.setReadFrom(ReadFrom.REPLICA);
        eventually(() -> assertThat(connection.sync().get("k7")).isEqualTo(last));
        assertThat(ask(servers.get(2), "CLIENT LIST").asText()).contains("cmd=get");
      } finally {
        lettuce.shutdown(Duration.ZERO, Duration.ofMinutes(1));
      }
      assertThat(incrementWithRedisson(cluster.port(), "k7")).isEqualTo(round + 1);
    }
  }

  private static long incrementWithRedisson(int port, String key) {
    var config = new Config().setNettyThreads(2);
    config
        .useClusterServers()
        .addNodeAddress("redis://127.0.0.1:" + port)
        .setMasterConnectionMinimumIdleSize(1)
        .setSlaveConnectionMinimumIdleSize(1)
        .setConnectTimeout(60_000)
        .setTimeout(60_000);
    RedissonClient redisson = Redisson.create(config);
    try {
      return redisson.getAtomicLong(key).incrementAndGet();
    } finally {
      redisson.shutdown();
    }
  }

  private static void incrementAll(UnifiedJedis jedis, long expected) {
    IntStream.range(0, KEYS)
        .forEach(n -> assertThat(increment(jedis, "k" + n)).isEqualTo(expected));
  }

  /// On a slow machine a switch may outlast the nodes' patience.
  private static long increment(UnifiedJedis jedis, String key) {
    try {
      return jedis.incr(key);
    } catch (JedisDataException e) {
      assertThat(e).hasMessageStartingWith("TRYAGAIN");
      return increment(jedis, key);
    }
  }
}
