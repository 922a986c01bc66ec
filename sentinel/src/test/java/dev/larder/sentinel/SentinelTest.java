package dev.larder.sentinel;

import static dev.larder.sentinel.TestGroup.HOST;
import static dev.larder.sentinel.TestGroup.ask;
import static dev.larder.sentinel.TestGroup.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.resp.RespClient;
import dev.larder.sentinel.raft.Peer;
import dev.larder.server.LarderServer;
import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisSentinelClient;

/// No test here needs a primary to count as down, so none depends on the machine's speed.
@Timeout(120)
class SentinelTest {
  private static final Path TLS = Path.of("../server/src/test/resources/tls").toAbsolutePath();

  static {
    // The server brings two native transports, and Lettuce warns unless one is ruled out.
    System.setProperty("io.lettuce.core.iouring", "false");
  }

  @TempDir Path folder;
  private TestGroup group;

  @BeforeEach
  void open() {
    group = new TestGroup(folder);
  }

  @AfterEach
  void close() {
    group.close();
  }

  @Test
  void clientsFollowAFailoverAndARestartedSentinelRemembersIt() throws IOException {
    LarderServer first = group.server(builder -> builder);
    LarderServer second = group.server(builder -> builder.replicaOf(HOST, first.port()));
    Peer peer = group.newPeer();
    String lines =
        "sentinel monitor shop %s %d 1\nsentinel down-after-milliseconds shop 3000"
            .formatted(HOST, first.port());
    LarderServer sentinel = group.sentinel(peer, List.of(peer), lines);
    eventually(
        () ->
            assertThat(ask(sentinel, "SENTINEL MASTER shop").asFields())
                .containsEntry("num-promotable", "1"));
    assertThat(ask(sentinel, "SENTINEL REPLICAS shop").asList().getFirst().asFields())
        .containsEntry("port", "" + second.port())
        .containsEntry("master-link-status", "ok");
    assertThat(ask(sentinel, "ROLE")).hasToString("*[\"sentinel\", *[\"shop\"]]");
    assertThat(ask(sentinel, "INFO").asText())
        .contains("redis_mode:sentinel", "master0:name=shop,")
        .doesNotContain("# Keyspace");
    assertThat(ask(sentinel, "GET k").asText()).startsWith("ERR unknown command");
    assertThat(ask(sentinel, "SENTINEL GET-MASTER-ADDR-BY-NAME other")).hasToString("*nil");

    var lettuceClient =
        group.adopt(RedisClient.create("redis-sentinel://" + peer.address() + "#shop"));
    var lettuce = lettuceClient.connect().sync();
    var jedis =
        group.adopt(
            RedisSentinelClient.builder()
                .masterName("shop")
                .sentinels(Set.of(new HostAndPort(HOST, sentinel.port())))
                .build());
    RedissonClient redisson = redissonAt(peer);
    var events = group.adopt(new RespClient(sentinel.port()));
    events.run("SUBSCRIBE +switch-master");
    eventually(() -> jedis.set("before", "1"));
    assertThat(first.awaitReplicas(1, Duration.ofMinutes(1))).isTrue();

    eventually(() -> assertThat(ask(sentinel, "SENTINEL FAILOVER shop")).hasToString("+OK"));
    assertThat(events.receive().asList().getLast().asText())
        .isEqualTo("shop %s %d %s %d".formatted(HOST, first.port(), HOST, second.port()));
    eventually(() -> jedis.set("jedis", "1"));
    eventually(() -> lettuce.set("lettuce", "1"));
    eventually(() -> redisson.getAtomicLong("redisson").set(1));
    eventually(
        () -> assertThat(ask(first, "EXISTS before jedis lettuce redisson")).hasToString(":4"));
    assertThat(ask(first, "SET k v").asText()).startsWith("READONLY");

    sentinel.close();
    LarderServer restarted = group.sentinel(peer, List.of(peer), lines);
    eventually(
        () ->
            assertThat(ask(restarted, "SENTINEL MASTER shop").asFields())
                .containsEntry("port", "" + second.port()));
    eventually(
        () ->
            assertThat(ask(restarted, "SENTINEL MASTER shop").asFields())
                .containsKey("role-reported"));
    eventually(
        () -> assertThat(ask(restarted, "INFO sentinel").asText()).contains("raft_role:leader"));
    assertThat(ask(restarted, "SENTINEL REMOVE shop")).hasToString("+OK");
    assertThat(ask(restarted, "SENTINEL MASTERS")).hasToString("*[]");
    eventually(() -> assertThat(ask(second, "INFO replication").asText()).contains("duty=none"));
  }

  @Test
  void membersAreReplacedUnderMutualTlsWhichKeepsStrangersOut() throws IOException {
    LarderServer primary = group.server(builder -> builder);
    Peer old = group.newPeer();
    Peer joiner = group.newPeer();
    Peer stranger = group.newPeer();
    LarderServer first = group.sentinel(old, List.of(old), identity("ec"));
    eventually(
        () ->
            assertThat(ask(first, "SENTINEL MONITOR shop %s %d 1".formatted(HOST, primary.port())))
                .hasToString("+OK"));
    assertThat(ask(first, "SENTINEL SET shop parallel-syncs 4 quorum 0").asText())
        .isEqualTo("ERR Invalid argument '0' for SENTINEL SET 'quorum'");
    assertThat(ask(first, "SENTINEL SET shop parallel-syncs 5")).hasToString("+OK");
    assertThat(ask(first, "SENTINEL FAILOVER shop").asText()).startsWith("NOGOODSLAVE");

    assertThat(isAnswered(stranger, old, "stranger")).isFalse();
    eventually(() -> assertThat(isAnswered(group.newPeer(), old, "rsa")).isTrue());

    assertThat(
            ask(first, "SENTINEL MONITOR past %s %d 1".formatted(HOST, group.newPeer().raftPort())))
        .hasToString("+OK");
    for (int quorum = 1; quorum <= 20; quorum++) {
      ask(first, "SENTINEL SET past quorum " + quorum);
    }
    assertThat(ask(first, "SENTINEL REMOVE past")).hasToString("+OK");

    LarderServer second = group.sentinel(joiner, List.of(old, joiner), identity("rsa"));
    var events = group.adopt(new RespClient(second.port()));
    events.run("SUBSCRIBE +monitor");
    eventually(
        () -> {
          ask(first, "SENTINEL PEERS ADD " + joiner);
          assertThat(ask(second, "SENTINEL CKQUORUM shop").asText()).startsWith("OK 2 usable");
        });
    assertThat(events.receive().asList().getLast().asText()).startsWith("master shop ");
    assertThat(events.run("PING").toString()).as("no replay of the past").contains("pong");
    eventually(
        () -> {
          ask(second, "SENTINEL PEERS REMOVE " + old);
          assertThat(ask(second, "SENTINEL PEERS")).hasToString("*[\"" + joiner + "\"]");
        });
    eventually(
        () -> assertThat(ask(second, "SENTINEL SET shop failover-timeout 9")).hasToString("+OK"));
    assertThat(ask(second, "SENTINEL MASTER shop").asFields())
        .containsEntry("parallel-syncs", "5")
        .containsEntry("failover-timeout", "9");
    eventually(() -> assertThat(first.isClosed()).isTrue());
  }

  private RedissonClient redissonAt(Peer sentinel) {
    var config = new Config().setNettyThreads(2);
    config
        .useSentinelServers()
        .setMasterName("shop")
        .addSentinelAddress("redis://" + sentinel.address())
        .setCheckSentinelsList(false)
        .setScanInterval(100)
        .setMasterConnectionMinimumIdleSize(1)
        .setSlaveConnectionMinimumIdleSize(1)
        .setConnectTimeout(60_000)
        .setTimeout(60_000);
    RedissonClient redisson = Redisson.create(config);
    group.<AutoCloseable>adopt(redisson::shutdown);
    return redisson;
  }

  /// A sentinel that hears of a group keeps the address in its own file to itself.
  private boolean isAnswered(Peer self, Peer member, String identity) throws IOException {
    try (LarderServer sentinel =
        group.sentinel(
            self,
            List.of(member, self),
            identity(identity) + "sentinel monitor own 127.0.0.1 " + self.raftPort() + " 1")) {
      return ask(sentinel, "SENTINEL GET-MASTER-ADDR-BY-NAME own").isNull();
    }
  }

  private static String identity(String name) {
    return "tls-cert-file \"%s\"\ntls-key-file \"%s\"\ntls-ca-cert-file \"%s\"\n"
        .formatted(TLS.resolve(name + ".crt"), TLS.resolve(name + ".key"), TLS.resolve("ca.crt"));
  }
}
