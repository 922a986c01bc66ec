package dev.larder.server.replication;

import static dev.larder.server.replication.Servers.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.resp.RespClient;
import dev.larder.server.replication.Servers.Node;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/// What a replica's own clients see.
@Timeout(60)
class ReplicaTest {
  @RegisterExtension final Servers servers = new Servers();
  private final Node primary = servers.start();

  @Test
  void hidesWhatHasExpiredAndLeavesItsRemovalToThePrimary() throws IOException {
    Cable cable = servers.cableTo(primary);
    Node replica = servers.replicaOf(cable.port());
    List.of("SET k 1 PX 100", "HSET h a 1 b 2", "HPEXPIRE h 100 FIELDS 1 a").forEach(primary::run);
    replica.catchUpWith(primary);
    cable.allow(0);
    List.of("INCR k", "PERSIST k", "HINCRBY h a 1", "HPERSIST h FIELDS 1 a").forEach(primary::run);
    servers.clock.advance(Duration.ofSeconds(1));
    replica.larder().server.catchUp();
    assertThat(
            Stream.of(
                    "GET k",
                    "SCAN 0",
                    "RANDOMKEY",
                    "HMGET h a b",
                    "HRANDFIELD h -2",
                    "HTTL h FIELDS 1 a",
                    "DBSIZE")
                .map(replica::run))
        .containsExactly(
            "$nil",
            "*[\"0\", *[\"h\"]]",
            "\"h\"",
            "*[$nil, \"2\"]",
            "*[\"b\", \"b\"]",
            "*[:-2]",
            ":2");
    cable.allowAll();
    replica.catchUpWith(primary);
    assertThat(replica.run("GET k") + replica.run("HGET h a")).isEqualTo("\"2\"\"2\"");
  }

  @Test
  void evictsNothingAndRefusesWrites() {
    Node replica =
        servers.replicaOf(primary.port(), "maxmemory", "1", "maxmemory-policy", "allkeys-lru");
    primary.run("PFADD visitors a b");
    replica.catchUpWith(primary);
    assertThat(replica.run("PFCOUNT visitors")).isEqualTo(":2");
    assertThat(replica.run("DEL visitors")).startsWith("-READONLY");
    assertThat(replica.run("EVAL \"redis.call('DEL', 'visitors')\" 0")).startsWith("-READONLY");
    assertThat(replica.run("HELLO 2")).contains("\"role\", \"replica\"");
    replica.catchUpWith(primary);
  }

  @Test
  void ifWritableExpiresItsOwnKeys() {
    Node replica = servers.replicaOf(primary.port(), "replica-read-only", "no");
    List.of("SET own 1 PX 100", "SET again 5 PX 100").forEach(replica::run);
    servers.clock.advance(Duration.ofSeconds(1));
    assertThat(replica.run("INCR again")).isEqualTo(":1");
    eventually(() -> assertThat(replica.run("DBSIZE")).isEqualTo(":1"));
  }

  @Test
  void canRefuseToServeStaleData() {
    Node replica = servers.replicaOf(primary.port(), "replica-serve-stale-data", "no");
    assertThat(replica.run("GET k")).isEqualTo("$nil");
    primary.larder().close();
    replica.await("master_link_status", "down");
    assertThat(replica.run("GET k")).startsWith("-MASTERDOWN");
  }

  @Test
  void getsMessagesAndWhatScriptsChooseToSend() {
    Node replica = servers.replicaOf(primary.port());
    RespClient subscriber = replica.larder().connect();
    subscriber.run("SUBSCRIBE news");
    subscriber.run("SSUBSCRIBE news");
    List.of("SELECT 1", "PUBLISH news one", "SPUBLISH news two").forEach(primary::run);
    assertThat(subscriber.receive()).hasToString("*[\"message\", \"news\", \"one\"]");
    assertThat(subscriber.receive()).hasToString("*[\"smessage\", \"news\", \"two\"]");
    primary
        .client()
        .call(
            "EVAL",
            """
            redis.call('SET', 'all', 1)
            redis.set_repl(redis.REPL_AOF)
            redis.call('SELECT', 2)
            redis.call('SET', 'log', 1)
            redis.set_repl(redis.REPL_REPLICA)
            redis.call('SET', 'replicas', 1)
            redis.set_repl(redis.REPL_NONE)
            redis.call('SET', 'none', 1)
            """,
            "0");
    primary.run("SET later 1");
    assertThat(primary.run("WAIT 1 0")).isEqualTo(":1");
    assertThat(Stream.of("SELECT 1", "MGET all later", "SELECT 2", "KEYS *").map(replica::run))
        .containsExactly("+OK", "*[\"1\", \"1\"]", "+OK", "*[\"replicas\"]");
  }
}
