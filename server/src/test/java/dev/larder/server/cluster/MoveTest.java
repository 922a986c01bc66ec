package dev.larder.server.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.resp.RespClient;
import dev.larder.server.TestServer;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotMap.Move;
import dev.larder.server.cluster.map.SlotMap.Shard;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.server.settings.HostAndPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MoveTest extends TwoNodes {
  @Test
  void movesEveryTypeAndLaterWritesAndThenRedirectsWhoeverWaits() {
    form();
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
    RespClient blocked = block();
    RespClient listener = servers[0].connect();
    Stream.of("HELLO 3", "CLIENT TRACKING ON", "GET {b}absent", "SSUBSCRIBE b")
        .forEach(listener::run);
    beginMove();
    long increments = 0;
    while (!low.run("INCR {b}n").isError()) {
      increments++;
    }
    awaitReady();
    assertThat(run(high, "KEYS *")).isEqualTo("*[]");
    assertThat(run(low, "FLUSHALL")).startsWith("-TRYAGAIN");
    String digest = run(low, "DEBUG DIGEST");

    switchOwner();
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
    form();
    low.run("SET b 1 PX 50");
    beginMove();
    awaitReady();
    servers[1].clock.advance(Duration.ofSeconds(1));
    servers[1].server.catchUp();
    assertThat(run(high, "DBSIZE")).as("only the source lets a key expire").isEqualTo(":1");
    push(map.abandoning("test"));
    assertThat(run(low, "INCR b")).isEqualTo(":2");
    await(() -> high.run("DBSIZE").asLong() == 0);
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aSnapshotThatStopsAllClientsDoesNotWaitForAMove() {
    form("rdbcompression", "no");
    low.run("DEBUG POPULATE 2000 {b} 10000");
    beginMove();
    await(() -> high.run("DBSIZE").asLong() > 0);
    assertThat(run(low, "SAVE")).isEqualTo("+OK");

    move();
    assertThat(run(high, "DBSIZE")).isEqualTo(":2000");
  }

  @Test
  void movesValuesThatAreLargerThanAnyRequestMayBe() {
    form("rdbcompression", "no");
    low.call(
        "EVAL",
        """
        local pad = string.rep('x', 250)
        for i = 1, 5000 do
          redis.call('rpush', '{b}list', i, pad .. i)
          redis.call('sadd', '{b}set', pad .. i)
          redis.call('zadd', '{b}sorted', i / 3, pad .. i)
          redis.call('hset', '{b}hash', i, pad)
          redis.call('hset', '{b}timed', i, pad)
          redis.call('append', '{b}string', pad .. i)
          redis.call('xadd', '{b}stream', i, 'f', pad .. i)
        end
        """,
        "0");
    Stream.of(
            "ZADD {b}sorted -inf least",
            "SADD {b}set 7",
            "HEXPIRE {b}timed 99 FIELDS 2 1 4000",
            "HEXPIRE {b}timed 77 FIELDS 1 9",
            "EXPIRE {b}list 99",
            "EXPIRE {b}string 99")
        .forEach(low::run);
    List<String> questions =
        List.of(
            "DEBUG DIGEST",
            "HPEXPIRETIME {b}timed FIELDS 4 1 2 9 4000",
            "PEXPIRETIME {b}list",
            "PEXPIRETIME {b}string");
    List<String> answers = questions.stream().map(question -> run(low, question)).toList();
    assertThat(run(high, "CONFIG SET proto-max-bulk-len 1mb client-query-buffer-limit 1mb"))
        .isEqualTo("+OK");

    move();
    assertThat(questions.stream().map(question -> run(high, question))).isEqualTo(answers);
    assertThat(run(high, "INFO commandstats"))
        .as("only the stream comes in one piece")
        .contains("cmdstat_restore:calls=1,");
  }

  @Test
  void copiesTheFunctionsThatTheTargetLacks() {
    form();
    load(low, "only", "source");
    load(low, "both", "source");
    load(high, "both", "target");
    move();
    assertThat(high.run("FCALL only 1 b").asText()).isEqualTo("source");
    assertThat(high.run("FCALL both 1 b").asText()).isEqualTo("target");
  }

  @Test
  void notifiesOfNoKeyThatOnlyMoves() {
    form("notify-keyspace-events", "EA");
    low.run("SET b 1");
    List<RespClient> subscribers = List.of(connect(0), connect(1));
    subscribers.forEach(subscriber -> subscriber.run("PSUBSCRIBE __key*"));
    move();
    await(() -> low.run("DBSIZE").asLong() == 0);
    subscribers.forEach(subscriber -> assertThat(run(subscriber, "PING")).contains("pong"));
  }

  @ParameterizedTest
  @CsvSource({"3600 1, no, no", "'', yes, no", "'', yes, everysec"})
  void theKeysAreInTheTargetsFilesBeforeTheSourceLetsGo(String save, String log, String fsync)
      throws IOException {
    form("save", save, "appendonly", log, "appendfsync", fsync);
    low.run("SET b kept-on-disk");
    beginMove();
    awaitReady();
    try (Stream<Path> files = Files.walk(dir.resolve("node1"))) {
      assertThat(files.filter(file -> file.toString().matches(".*\\.(rdb|aof)")))
          .anySatisfy(file -> assertThat(file).content(ISO_8859_1).contains("kept-on-disk"));
    }
  }

  @Test
  void theSourcesReplicaRedirectsReadersWithoutWordFromTheSentinels() {
    form("repl-diskless-sync-delay", "0");
    low.run("SET b 1");
    try (TestServer server = newNode("replica")) {
      RespClient replica = server.connect();
      replica.run("REPLICAOF 127.0.0.1 " + servers[0].server.port());
      var node =
          new SlotMap.Node(
              report(replica).identity(),
              new HostAndPort("127.0.0.1", server.server.port()),
              false);
      List<SlotMap.Node> nodes = List.of(shard(0, LOW).primary(), node);
      push(map.withShards(List.of(new Shard("0", LOW, nodes), shard(1, HIGH))));
      replica.call("CLUSTER", "SETMAP", map.spelled());
      replica.run("READONLY");
      await(() -> run(replica, "GET b").equals("\"1\""));

      beginMove();
      awaitReady();
      push(
          map.beginning(
              List.of(new Shard("0", SlotSet.NONE, nodes), shard(1, SlotSet.ALL)), List.of()));
      await(() -> run(replica, "DBSIZE").equals(":0"));
      assertThat(run(replica, "GET b")).startsWith("-MOVED");
    }
  }

  private static void load(RespClient node, String name, String result) {
    String source =
        "#!lua name=%1$s\nredis.register_function('%1$s', function() return '%2$s' end)"
            .formatted(name, result);
    assertThat(node.call("FUNCTION", "LOAD", source).asText()).isEqualTo(name);
  }

  private void fill() {
    low.call("EVAL", "for i = 1, 5000 do redis.call('set', '{c}' .. i, i) end", "0");
  }

  private void move() {
    beginMove();
    awaitReady();
    switchOwner();
  }

  private void beginMove() {
    push(map.beginning(map.shards(), List.of(new Move("0", "1", LOW))));
  }

  private void awaitReady() {
    await(
        () -> {
          assertThat(report(low).transfer().problem()).isEmpty();
          return isReady(low) && isReady(high);
        });
  }

  private void switchOwner() {
    push(map.beginning(List.of(shard(0, SlotSet.NONE), shard(1, SlotSet.ALL)), List.of()));
  }
}
