package dev.larder.server.replication;

import static dev.larder.server.replication.Servers.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.resp.RespClient;
import dev.larder.server.replication.Servers.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Changes of role, and what a primary promises about its replicas.
@Timeout(60)
class RolesTest {
  @RegisterExtension final Servers servers = new Servers();
  private final Node primary = servers.start();

  @Test
  void afterAPromotionTheOthersCatchUpWithoutAFullSync() {
    Node heir = servers.replicaOf(primary.port());
    Node sibling = servers.replicaOf(primary.port());
    List.of("SELECT 5", "SET k 1").forEach(primary::run);
    heir.catchUpWith(primary);
    RespClient blocked = primary.larder().connect();
    blocked.sendRaw("BLPOP list 0\r\n");
    blocked.flush();
    primary.await("blocked_clients", "1");
    heir.run("REPLICAOF NO ONE");
    heir.run("SET k 2");
    for (Node other : List.of(primary, sibling)) {
      other.follow(heir.port());
      other.catchUpWith(heir);
    }
    assertThat(heir.info("sync_full")).isEqualTo("0");
    assertThat(blocked.receive().asText()).startsWith("UNBLOCKED");
    assertThat(primary.run("ROLE"))
        .startsWith("*[\"slave\", \"127.0.0.1\", :" + heir.port() + ", \"connected\"");
    assertThat(heir.run("ROLE")).startsWith("*[\"master\"").contains("\"" + sibling.port() + "\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SET lost 1;REPLICAOF %s", "REPLICAOF %s;SET lost 1"})
  void aTransactionThatWritesAndDemotesLeadsToAFullSync(String commands) {
    Node heir = servers.replicaOf(primary.port());
    heir.run("SLAVEOF NO ONE");
    Stream.of(("MULTI;" + commands.replace("%s", "127.0.0.1 " + heir.port())).split(";"))
        .forEach(primary::run);
    assertThat(primary.run("EXEC")).isEqualTo("*[+OK, +OK]");
    primary.catchUpWith(heir);
    assertThat(heir.info("sync_full")).isEqualTo("1");
  }

  @Test
  void theConfigurationFileFollowsTheRole(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("redis.conf"), "slaveof 127.0.0.1 " + primary.port() + "\n");
    Node replica = servers.start(builder -> builder.configFile(file));
    replica.await("master_link_status", "up");
    List.of("REPLICAOF NO ONE", "CONFIG REWRITE").forEach(replica::run);
    assertThat(file).content().doesNotContain("slaveof", "replicaof");
    replica.follow(primary.port());
    replica.run("CONFIG REWRITE");
    assertThat(file).content().contains("replicaof 127.0.0.1 " + primary.port());
  }

  @Test
  void failoverHoldsWritesUntilTheReplicaHasCaughtUp() throws IOException {
    Node replica = servers.replicaOf(primary.port());
    replica.run("CLIENT PAUSE 100000 WRITE");
    primary.run("SET k 1");
    assertThat(primary.run("FAILOVER TIMEOUT 100")).isEqualTo("+OK");
    servers.clock.advance(Duration.ofSeconds(1));
    primary.await("master_failover_state", "no-failover");
    assertThat(primary.run("INCR k")).isEqualTo(":2");

    assertThat(primary.run("FAILOVER TO 127.0.0.1 " + replica.port())).isEqualTo("+OK");
    RespClient writer = primary.larder().connect();
    writer.sendRaw("INCR k\r\n");
    writer.flush();
    assertThat(primary.info("master_failover_state")).isEqualTo("waiting-for-sync");
    replica.run("CLIENT UNPAUSE");
    assertThat(writer.receive().asText()).startsWith("READONLY");
    assertThat(replica.run("INCR k")).isEqualTo(":3");
    primary.catchUpWith(replica);
    assertThat(replica.info("sync_full")).isEqualTo("0");
  }

  @Test
  void waitCountsOnlyReplicasThatHaveTheWrite() throws IOException {
    Cable cable = servers.cableTo(primary);
    servers.replicaOf(cable.port());
    servers.replicaOf(primary.port());
    cable.allow(0);
    primary.run("SET k 1");
    assertThat(primary.run("WAIT 1 0")).isEqualTo(":1");
    assertThat(afterSeconds(1, "WAIT 2 100", "blocked_clients", "1")).isEqualTo(":1");
    cable.allowAll();
    assertThat(primary.run("WAIT 2 0")).isEqualTo(":2");
  }

  @Test
  void waitEndsAmidAFloodOfMessages() throws IOException {
    Cable cable = servers.cableTo(primary);
    servers.replicaOf(cable.port());
    cable.allow(0);
    RespClient waiter = primary.larder().connect();
    waiter.run("SET k 1");
    waiter.sendRaw("WAIT 1 0\r\n");
    waiter.flush();
    primary.await("blocked_clients", "1");
    primary.larder().server.catchUp();
    for (int i = 0; i < 2000; i++) {
      primary.run("PUBLISH news " + i);
    }
    cable.allow(10_000);
    assertThat(waiter.receive()).hasToString(":1");
  }

  @Test
  void writesNeedEnoughReplicas() {
    primary.run("CONFIG SET min-replicas-to-write 1");
    assertThat(primary.run("SET k 1")).startsWith("-NOREPLICAS");
    Node replica = servers.replicaOf(primary.port());
    eventually(() -> assertThat(primary.run("SET k 1")).isEqualTo("+OK"));
    replica.larder().close();
    eventually(() -> assertThat(primary.run("SET k 1")).startsWith("-NOREPLICAS"));
  }

  @Test
  void aWriteIsAcknowledgedOnlyOnceAReplicaHasIt() throws IOException {
    primary.run("CONFIG SET min-replicas-to-ack 1");
    Cable cable = servers.cableTo(primary);
    Node replica = servers.replicaOf(cable.port());
    primary.await("min_slaves_good_slaves", "1");
    for (int n = 1; n <= 100; n++) {
      assertThat(primary.run("INCR n")).isEqualTo(":" + n);
      assertThat(replica.run("GET n")).isEqualTo("\"" + n + "\"");
    }
    cable.allow(0);
    assertThat(afterSeconds(11, "INCR n", "rdb_changes_since_last_save", "101"))
        .startsWith("-NOREPLICAS");

    RespClient writer = primary.larder().connect();
    writer.sendRaw("INCR n\r\n");
    writer.flush();
    primary.await("rdb_changes_since_last_save", "102");
    replica.run("REPLICAOF NO ONE");
    primary.follow(replica.port());
    assertThat(writer.receive().asText()).startsWith("NOREPLICAS");
  }

  /// Sends a request, moves the clock once a field of `INFO` shows that it waits, and gives its
  /// reply.
  private String afterSeconds(int seconds, String request, String field, String value) {
    primary.client().sendRaw(request + "\r\n");
    primary.client().flush();
    new Node(primary.larder(), primary.larder().connect()).await(field, value);
    var reply = CompletableFuture.supplyAsync(primary.client()::receive);
    eventually(
        () -> {
          servers.clock.advance(Duration.ofSeconds(seconds));
          assertThat(reply).isDone();
        });
    return reply.join().toString();
  }
}
