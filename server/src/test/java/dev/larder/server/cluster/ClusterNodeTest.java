package dev.larder.server.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.keyspace.Slots;
import dev.larder.resp.RespClient;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotMap.Shard;
import dev.larder.server.cluster.map.SlotSet;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.util.JedisClusterCRC16;

class ClusterNodeTest extends TwoNodes {
  @Test
  void findsSlotsAsJedisDoes() {
    var random = new SplittableRandom(1);
    for (int i = 0; i < 5000; i++) {
      String key =
          random
              .ints(random.nextInt(30), 0, 12)
              .mapToObj(n -> "{}abcz|09:\0\u00fb".substring(n, n + 1))
              .collect(Collectors.joining());
      assertThat(Slots.of(key))
          .as(key)
          .isEqualTo(JedisClusterCRC16.getSlot(key.getBytes(ISO_8859_1)));
    }
  }

  @Test
  void routesRequestsTransactionsAndScripts() {
    form();
    String moved = "-MOVED 15495 127.0.0.1:" + servers[1].server.port();
    String crossed = "-CROSSSLOT Keys in request don't hash to the same slot";
    Stream.of(
            "MSET b 1 {b}x 2 -> +OK",
            "GET a -> " + moved,
            "SPUBLISH a hi -> " + moved,
            "XREAD STREAMS a 0 -> " + moved,
            "MGET b c -> " + crossed,
            "SORT b STORE c -> " + crossed,
            "MIGRATE 127.0.0.1 1 \"\" 0 1 KEYS a -> " + moved,
            "MIGRATE 127.0.0.1 1 \"\" 0 1 KEYS b c -> " + crossed,
            "MIGRATE 127.0.0.1 1 \"\" 0 1 KEYS {c}absent -> +NOKEY",
            "SORT b BY x* -> -ERR BY option of SORT denied",
            "SELECT 1 -> -ERR SELECT is not allowed in cluster mode",
            "MULTI -> +OK",
            "GET b -> +QUEUED",
            "GET c -> +QUEUED",
            "EXEC -> " + crossed,
            "MULTI -> +OK",
            "INCR c -> +QUEUED",
            "EXEC -> *[:1]",
            "EVAL \"return redis.call('get','c')\" 1 b -> \"1\"",
            "EVAL \"return redis.call('get','a')\" 0 -> -ERR Script attempted to access a non local"
                + " key",
            "EVAL \"#!lua\\n"
                + "return redis.call('get','c')\" 1 b -> -ERR Script attempted to access keys that"
                + " do not hash",
            "CLUSTER KEYSLOT {b}x -> :3300",
            "CLUSTER COUNTKEYSINSLOT 3300 -> :2",
            "DEL b -> :1",
            "CLUSTER GETKEYSINSLOT 3300 9 -> *[\"{b}x\"]",
            "FLUSHALL -> +OK",
            "CLUSTER COUNTKEYSINSLOT 3300 -> :0",
            "CLUSTER SETMAP junk -> -ERR The slot map is refused",
            "CLUSTER IMPORT 1 -> -TRYAGAIN",
            "CLUSTER IMPORTED -> -ERR No move")
        .map(step -> step.split(" -> "))
        .forEach(step -> assertThat(run(low, step[0])).as(step[0]).startsWith(step[1]));
  }

  @Test
  void publishesToEveryNode() {
    form("requirepass", "secret");
    RespClient subscriber = connect(1);
    subscriber.run("SUBSCRIBE news");
    low.run("PUBLISH news hello");
    assertThat(subscriber.receive().asList().getLast().asText()).isEqualTo("hello");
  }

  @Test
  void aRestartedNodeServesNothingUntilANewMapConfirmsIt() {
    form();
    String id = run(low, "CLUSTER MYID");
    servers[0].close();
    low = start(0);
    assertThat(run(low, "CLUSTER MYID")).isEqualTo(id);
    assertThat(run(low, "GET a")).startsWith("-MOVED");
    push(map.withShards(map.shards()));
    assertThat(run(low, "SET b 1")).startsWith("-CLUSTERDOWN");
    push(map.withShards(List.of(shard(0, LOW), shard(1, HIGH))));
    assertThat(run(low, "SET b 1")).isEqualTo("+OK");
    assertThat(
            low.call(
                    "CLUSTER",
                    "SETMAP",
                    new SlotMap("other", 99, map.shards(), List.of(), 0, "").spelled())
                .asText())
        .contains("another cluster");
  }

  @Test
  void aFormerPrimaryRedirectsItsClientsBeforeAnyMapNamesItsSuccessor() {
    form();
    push(map.withShards(List.of(shardOfBoth(0, 1))));
    RespClient blocked = block();
    followInVain(0);
    String moved = "-MOVED 3300 127.0.0.1:" + servers[1].server.port();
    assertThat(blocked.receive()).hasToString(moved);
    assertThat(run(blocked, "SET b 1")).isEqualTo(moved);
  }

  @Test
  void aFormerPrimaryAcknowledgesNoWrite() {
    form("replica-read-only", "no");
    followInVain(0);
    assertThat(run(low, "FLUSHALL")).startsWith("-READONLY This primary has been replaced");
    low.run("REPLICAOF NO ONE");
    push(map.withShards(List.of(shard(0, LOW), shard(1, HIGH))));
    assertThat(run(low, "FLUSHALL")).isEqualTo("+OK");
  }

  @Test
  void aNewPrimarySendsNoClientBackToTheOldOne() {
    form();
    followInVain(1);
    push(map.withShards(List.of(shardOfBoth(0, 1))));
    assertThat(run(high, "SET b 1")).startsWith("-MOVED");
    high.run("REPLICAOF NO ONE");
    assertThat(run(high, "SET b 1")).startsWith("-TRYAGAIN");
    push(map.withShards(List.of(shardOfBoth(1, 0))));
    assertThat(run(high, "SET b 1")).isEqualTo("+OK");
  }

  @Test
  void nodesAndClientsThatUseTlsGetThePortsForIt() throws IOException {
    Path files = Path.of("src/test/resources/tls").toAbsolutePath();
    form(
        builder ->
            builder
                .tlsPort(0)
                .set("tls-replication", "yes")
                .set("tls-cert-file", files.resolve("ec.crt").toString())
                .set("tls-key-file", files.resolve("ec.key").toString())
                .set("tls-ca-cert-file", files.resolve("ca.crt").toString()));
    int port = servers[1].server.port();
    int tlsPort = servers[1].server.tlsPort();
    var context =
        (JdkSslContext)
            SslContextBuilder.forClient()
                .sslProvider(SslProvider.JDK)
                .trustManager(files.resolve("ca.crt").toFile())
                .keyManager(files.resolve("ec.crt").toFile(), files.resolve("ec.key").toFile())
                .build();
    try (var secure =
        new RespClient(
            context
                .context()
                .getSocketFactory()
                .createSocket("127.0.0.1", servers[0].server.tlsPort()))) {
      assertThat(run(secure, "GET a")).endsWith(":" + tlsPort);
      assertThat(run(secure, "CLUSTER NODES")).contains(":" + tlsPort + "@");
      assertThat(run(secure, "CLUSTER SLOTS")).contains(":" + tlsPort + ",");
    }
    assertThat(run(low, "GET a")).endsWith(":" + port);
    assertThat(run(low, "CLUSTER SHARDS"))
        .contains("\"port\", :" + port + ", \"tls-port\", :" + tlsPort);

    RespClient subscriber = connect(1);
    subscriber.run("SUBSCRIBE news");
    low.run("PUBLISH news hello");
    subscriber.receive();
    assertThat(run(high, "CLIENT LIST")).contains("laddr=127.0.0.1:" + tlsPort);
  }

  /// Makes a node the other's replica, with a wrong password so that it never loads anything.
  private void followInVain(int n) {
    RespClient node = n == 0 ? low : high;
    node.run("CONFIG SET masteruser nobody masterauth wrong");
    node.run("REPLICAOF 127.0.0.1 " + servers[1 - n].server.port());
  }

  private Shard shardOfBoth(int primary, int replica) {
    return new Shard(
        "0", SlotSet.ALL, List.of(shard(primary, LOW).primary(), shard(replica, HIGH).primary()));
  }
}
