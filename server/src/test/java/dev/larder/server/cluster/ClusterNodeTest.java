package dev.larder.server.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.keyspace.Slots;
import dev.larder.resp.RespClient;
import dev.larder.server.TestServer;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotMap.Move;
import dev.larder.server.cluster.map.SlotMap.Shard;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.server.settings.HostAndPort;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.util.JedisClusterCRC16;

/// Two nodes, to which the test is what the sentinels would be. `b` is in slot 3300, `a` in 15495.
class ClusterNodeTest {
  private static final SlotSet LOW = SlotSet.range(0, 8191);
  private static final SlotSet HIGH = SlotSet.ALL.minus(LOW);

  @TempDir Path dir;
  private final TestServer[] servers = new TestServer[2];
  private RespClient low;
  private RespClient high;
  private SlotMap map;

  @BeforeEach
  void form() {
    low = start(0);
    high = start(1);
    assertThat(run(low, "GET b")).isEqualTo("-CLUSTERDOWN Hash slot not served");
    push(new SlotMap("test", 1, List.of(shard(0, LOW), shard(1, HIGH)), List.of(), 0, ""));
  }

  @AfterEach
  void stop() {
    Stream.of(servers).forEach(TestServer::close);
  }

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
    String moved = "-MOVED 15495 127.0.0.1:" + servers[1].server.port();
    String crossed = "-CROSSSLOT Keys in request don't hash to the same slot";
    Stream.of(
            "MSET b 1 {b}x 2 -> +OK",
            "GET a -> " + moved,
            "SPUBLISH a hi -> " + moved,
            "XREAD STREAMS a 0 -> " + moved,
            "MGET b c -> " + crossed,
            "SORT b STORE c -> " + crossed,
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
    high.run("SUBSCRIBE news");
    low.run("PUBLISH news hello");
    assertThat(high.receive()).hasToString("*[\"message\", \"news\", \"hello\"]");
  }

  @Test
  void movesEveryTypeAndLaterWritesAndThenRedirectsWhoeverWaits() {
    fill();
    Stream.of(
            "RPUSH {b}l 1 2",
            "SADD {b}s x",
            "ZADD {b}z 1 x",
            "HSET {b}h f v",
            "HEXPIRE {b}h 99 FIELDS 1 f",
            "XADD {b}x 1 f v",
            "SET {b}t v EX 99")
        .forEach(low::run);
    RespClient blocked = servers[0].connect();
    blocked.send(List.of("BLPOP", "b", "0"));
    blocked.flush();
    RespClient listener = servers[0].connect();
    Stream.of("HELLO 3", "CLIENT TRACKING ON", "GET {b}absent", "SSUBSCRIBE b")
        .forEach(listener::run);
    await(() -> run(low, "INFO clients").contains("blocked_clients:1"));
    push(map.beginning(map.shards(), List.of(new Move("0", "1", LOW))));
    long increments = 0;
    while (!low.run("INCR {b}n").isError()) {
      increments++;
    }
    await(() -> isReady(low) && isReady(high));
    assertThat(run(high, "KEYS *")).isEqualTo("*[]");
    assertThat(run(low, "FLUSHALL")).startsWith("-TRYAGAIN");
    String digest = run(low, "DEBUG DIGEST");

    push(map.beginning(List.of(shard(0, SlotSet.NONE), shard(1, SlotSet.ALL)), List.of()));
    assertThat(run(high, "DEBUG DIGEST")).isEqualTo(digest);
    assertThat(high.run("INCR {b}n").asLong()).isEqualTo(increments + 1);
    assertThat(run(high, "CLUSTER GETKEYSINSLOT 3300 99")).contains("{b}l", "{b}n", "{b}t");
    assertThat(blocked.receive().asText()).startsWith("MOVED 3300");
    assertThat(listener.receive()).hasToString(">[\"invalidate\", _nil]");
    assertThat(listener.receive()).hasToString(">[\"sunsubscribe\", \"b\", :0]");
    await(() -> low.run("DBSIZE").asLong() == 0);
  }

  @Test
  void aMoveThatIsCalledOffLeavesNothingBehind() {
    low.run("SET b 1 PX 50");
    push(map.beginning(map.shards(), List.of(new Move("0", "1", LOW))));
    await(() -> isReady(low) && isReady(high));
    servers[1].clock.advance(Duration.ofSeconds(1));
    servers[1].server.catchUp();
    assertThat(run(high, "DBSIZE")).as("only the source lets a key expire").isEqualTo(":1");
    push(map.abandoning("test"));
    assertThat(run(low, "INCR b")).isEqualTo(":2");
    await(() -> high.run("DBSIZE").asLong() == 0);
  }

  @Test
  void aRestartedNodeServesNothingUntilANewMapConfirmsIt() {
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

  private void fill() {
    low.call("EVAL", "for i = 1, 5000 do redis.call('set', '{c}' .. i, i) end", "0");
  }

  private RespClient start(int n) {
    servers[n] =
        new TestServer(
            builder ->
                builder
                    .dir(dir)
                    .set("save", "")
                    .set("cluster-enabled", "yes")
                    .set("cluster-config-file", n + ".conf")
                    .set("enable-debug-command", "yes")
                    .set("loglevel", "nothing"));
    return servers[n].connect();
  }

  private Shard shard(int n, SlotSet slots) {
    var address = new HostAndPort("127.0.0.1", servers[n].server.port());
    return new Shard(
        "" + n,
        slots,
        List.of(new SlotMap.Node(report(n == 0 ? low : high).identity(), address, false)));
  }

  private void push(SlotMap next) {
    map = next;
    Stream.of(high, low)
        .forEach(
            node -> assertThat(node.call("CLUSTER", "SETMAP", next.spelled())).hasToString("+OK"));
  }

  private static Report report(RespClient node) {
    return Report.parse(node.run("CLUSTER REPORT").asText());
  }

  private static boolean isReady(RespClient node) {
    return report(node).transfer().stage() == Report.Stage.READY;
  }

  private static String run(RespClient node, String line) {
    return node.run(line).toString();
  }

  /// The test's time-out ends the wait.
  private static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      assertThat(Thread.interrupted()).isFalse();
      LockSupport.parkNanos(2_000_000);
    }
  }
}
