package dev.larder.server.replication;

import static dev.larder.server.replication.Servers.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.RandomWrites;
import dev.larder.server.replication.Servers.Node;
import dev.larder.server.settings.HostAndPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// How a replica gets the data and keeps it, whatever becomes of the link.
@Timeout(60)
class SyncTest {
  @RegisterExtension final Servers servers = new Servers();

  @Test
  void aChainConvergesThroughRandomWritesAndCuts() throws IOException {
    var writes = new RandomWrites(7, 200);
    Node primary = servers.start();
    Cable cable = servers.cableTo(primary);
    Node middle = servers.start();
    Node last = servers.start();
    primary.run(
        "FUNCTION LOAD \"#!lua name=l\\nredis.register_function('f', function() return 7 end)\"");
    for (int i = 0; i < 3000; i++) {
      primary.run(i % 40 == 30 ? "MULTI" : i % 40 == 35 ? "EXEC" : writes.next());
      servers.clock.advance(Duration.ofMillis(1));
      if (i == 500) {
        middle.run("REPLICAOF 127.0.0.1 " + cable.port());
      } else if (i == 1000) {
        middle.await("master_link_status", "up");
        last.run("REPLICAOF 127.0.0.1 " + middle.port());
      } else if (i > 1000 && i % 500 == 0) {
        cable.cut();
      }
    }
    middle.catchUpWith(primary);
    last.catchUpWith(primary);
    assertThat(primary.info("sync_full")).isEqualTo("1");
    assertThat(last.info("unexpected_error_replies")).isEqualTo("0");
    assertThat(last.run("FUNCTION LIST")).contains("\"f\"");
  }

  @Test
  void aTransactionThatIsCutInTwoRunsOnce() throws IOException {
    Node primary = servers.start();
    Cable cable = servers.cableTo(primary);
    Node replica = servers.replicaOf(cable.port());
    cable.allow(20_000);
    primary.run("EVAL \"for i = 1, 2000 do redis.call('INCR', 'n') end\" 0");
    eventually(() -> assertThat(replica.run("CLIENT LIST TYPE master")).contains("flags=Mx"));
    assertThat(replica.run("GET n")).isEqualTo("$nil");
    cable.cut();
    cable.allowAll();
    replica.catchUpWith(primary);
    assertThat(primary.info("sync_partial_ok")).isEqualTo("1");
  }

  @Test
  void aSlowReplicaIsDroppedAndSyncsAnew() throws IOException {
    Node primary = servers.start("client-output-buffer-limit", "replica 2mb 0 0");
    Cable cable = servers.cableTo(primary);
    Node replica = servers.replicaOf(cable.port());
    cable.allow(0);
    for (int i = 0; primary.info("connected_slaves").equals("1"); i++) {
      primary.client().call("SET", "k", i + "v".repeat(1 << 18));
      assertThat(Long.parseLong(primary.info("mem_total_replication_buffers"))).isLessThan(4 << 20);
    }
    cable.cut();
    cable.allowAll();
    replica.catchUpWith(primary);
    assertThat(primary.info("sync_full")).isEqualTo("2");
  }

  @Test
  void aFullSyncThatBreaksOffLeavesDataAndFiles(@TempDir Path folder) throws IOException {
    Node primary = servers.start();
    primary.run("DEBUG POPULATE 10000");
    Node replica = servers.start(builder -> builder.dir(folder));
    replica.run("SET old 1");
    replica.run("SAVE");
    byte[] saved = Files.readAllBytes(folder.resolve("dump.rdb"));
    Cable cable = servers.cableTo(primary);
    cable.allow(50_000);
    replica.run("REPLICAOF 127.0.0.1 " + cable.port());
    eventually(() -> assertThat(replica.info("master_sync_read_bytes")).hasSize(5));
    cable.allow(0);
    cable.cut();
    replica.await("master_sync_in_progress", "0");
    assertThat(replica.run("KEYS *")).isEqualTo("*[\"old\"]");
    assertThat(folder.resolve("dump.rdb")).hasBinaryContent(saved);
    cable.allowAll();
    replica.catchUpWith(primary);
    replica.larder().close();
    assertThat(folder).isDirectoryNotContaining("glob:**larder-sync*");
  }

  @Test
  void anEmptyReplicaLoadsASnapshotAsItComesAndNeverServesAPart() throws IOException {
    Node primary = servers.start("rdbcompression", "no");
    primary.run("DEBUG POPULATE 800 key 10000");
    Cable cable = servers.cableTo(primary);
    Node replica = servers.start();

    cable.allow(6 << 20);
    replica.run("REPLICAOF 127.0.0.1 " + cable.port());
    eventually(() -> assertThat(replica.info("db0")).isNotNull());
    assertThat(replica.run("DBSIZE")).startsWith("-LOADING");
    cable.allow(0);
    cable.cut();
    replica.await("loading", "0");
    assertThat(replica.run("DBSIZE")).isEqualTo(":0");

    cable.allow(6 << 20);
    eventually(() -> assertThat(replica.info("db0")).isNotNull());
    assertThat(replica.run("REPLICAOF NO ONE")).isEqualTo("+OK");
    assertThat(replica.run("DBSIZE")).isEqualTo(":0");

    cable.allowAll();
    replica.follow(cable.port());
    replica.catchUpWith(primary);
  }

  @Test
  void aValueThatIsStillOnItsWayMakesTheLoadStartAgain() throws IOException {
    Node primary = servers.start();
    primary.run("SETRANGE long 8000000 end");
    Cable cable = servers.cableTo(primary);
    Node replica = servers.start();

    cable.allow(6 << 20);
    replica.run("REPLICAOF 127.0.0.1 " + cable.port());
    eventually(() -> assertThat(replica.info("master_sync_read_bytes")).matches("62\\d{5}"));
    cable.allowAll();

    replica.await("master_link_status", "up");
    replica.catchUpWith(primary);
    assertThat(primary.info("sync_full")).isEqualTo("1");
  }

  @Test
  void aFenceLetsALoadFinishSinceThePrimaryMayHaveLostTheData() throws IOException {
    Node primary = servers.start();
    primary.run("DEBUG POPULATE 50000");
    Node replica = servers.start();
    replica.run("SET old 1");
    String fence = "SUPERVISE FENCE group 1 " + replica.info("run_id");

    replica.run("REPLICAOF 127.0.0.1 " + primary.port());
    eventually(() -> assertThat(replica.run("EXISTS old")).isNotEqualTo(":1"));
    assertThat(replica.run(fence)).isEqualTo("+OK");

    replica.await("loading", "0");
    assertThat(replica.run("DBSIZE")).isEqualTo(":50000");
    assertThat(replica.info("master_link_status")).isEqualTo("down");
  }

  @Test
  void aReplicaTurnsToAnotherPrimaryInTheMiddleOfALoad() {
    Node first = servers.start();
    first.run("DEBUG POPULATE 50000");
    Node second = servers.start();
    second.run("SET new 1");
    Node replica = servers.start();
    replica.run("SET old 1");

    replica.run("REPLICAOF 127.0.0.1 " + first.port());
    eventually(() -> assertThat(replica.run("EXISTS old")).isNotEqualTo(":1"));
    replica.follow(second.port());

    replica.catchUpWith(second);
    assertThat(replica.run("KEYS *")).isEqualTo("*[\"new\"]");
  }

  @Test
  void aReplicaThatMayBeRedis70GetsItsFormsOfSetsAndStreams(@TempDir Path folder)
      throws IOException {
    Node primary = servers.start();
    List.of("SADD s a b", "XGROUP CREATE x g 0 MKSTREAM", "XGROUP CREATECONSUMER x g c")
        .forEach(primary::run);
    Path file = folder.resolve("dump.rdb");
    try (var link = new PrimaryLink();
        var out = Files.newOutputStream(file)) {
      var address = new HostAndPort("127.0.0.1", primary.port());
      link.open(
          new PrimaryLink.Dial(address, "", Optional.empty(), List.of(), List.of(), false), 0);
      link.request(Optional.empty(), false);
      link.receiveSnapshot(out);
    }

    assertThat(Files.readString(file, ISO_8859_1))
        .startsWith("REDIS0010")
        .contains("\2\1s\2\1a\1b", "\23\1x");
    assertThat(servers.start(builder -> builder.dir(folder)).run("DEBUG DIGEST"))
        .isEqualTo(primary.run("DEBUG DIGEST"));
  }

  @Test
  void aSnapshotThatDoesNotLoadIsNeverServedOrSaved(@TempDir Path folder) throws IOException {
    Node primary = servers.start();
    List.of("SET a 1", "SELECT 9", "SET b 2").forEach(primary::run);
    Node replica = servers.start(builder -> builder.dir(folder), "databases", "2");
    replica.run("SET old 1");
    replica.run("SAVE");
    byte[] saved = Files.readAllBytes(folder.resolve("dump.rdb"));
    replica.run("REPLICAOF 127.0.0.1 " + primary.port());
    replica.await("loading", "1");
    replica.await("master_sync_in_progress", "0");
    assertThat(replica.run("GET a")).startsWith("-LOADING");
    assertThat(folder.resolve("dump.rdb")).hasBinaryContent(saved);
    eventually(() -> assertThat(replica.run("REPLICAOF NO ONE")).isEqualTo("+OK"));
    assertThat(replica.run("DBSIZE")).isEqualTo(":0");
  }

  @Test
  void eitherSideRestartsWithoutAFullSync(@TempDir Path first, @TempDir Path second) {
    Node primary = servers.start(builder -> builder.dir(first), "shutdown-timeout", "60");
    int port = primary.port();
    Node replica = servers.start(builder -> builder.dir(second).replicaOf("127.0.0.1", port));
    List.of("SELECT 3", "SET brief 1 PX 100", "SET lasting 1 PX 100").forEach(primary::run);
    replica.catchUpWith(primary);
    replica.larder().close();
    primary.run("PERSIST lasting");
    servers.clock.advance(Duration.ofSeconds(1));
    replica = servers.start(builder -> builder.dir(second).replicaOf("127.0.0.1", port));
    replica.catchUpWith(primary);
    assertThat(primary.info("sync_full")).isEqualTo("1");

    primary.run("SET due 1 PX 100");
    primary.larder().close();
    servers.clock.advance(Duration.ofSeconds(1));
    primary = servers.start(builder -> builder.dir(first).port(port));
    replica.await("db3", "keys=1,expires=0,avg_ttl=0,subexpiry=0");
    replica.catchUpWith(primary);
    assertThat(primary.info("sync_full")).isEqualTo("0");
  }

  @Test
  void aReplicaLogsWhatItSyncs(@TempDir Path folder) {
    Node primary = servers.start();
    primary.run("SET before 1");
    Node replica =
        servers.start(
            builder -> builder.dir(folder).appendOnly(), "appendfsync", "always", "save", "");
    replica.run("SET own 1");
    replica.follow(primary.port());
    primary.run("SET after 1");
    assertThat(primary.run("WAITAOF 0 1 0")).isEqualTo("*[:0, :1]");
    replica.larder().close();
    assertThat(
            servers.start(builder -> builder.dir(folder).appendOnly()).run("MGET before after own"))
        .isEqualTo("*[\"1\", \"1\", $nil]");
  }

  @Test
  void logsInOverTls() {
    Path files = Path.of("src/test/resources/tls").toAbsolutePath();
    String[] tls = {
      "tls-cert-file",
      files + "/ec.crt",
      "tls-key-file",
      files + "/ec.key",
      "tls-ca-cert-file",
      files + "/ca.crt"
    };
    Node primary = servers.start(builder -> builder.tlsPort(0), tls);
    primary.run("ACL SETUSER copier on >secret +psync +replconf +ping");
    primary.run("DEBUG POPULATE 5000");
    primary.run("CONFIG SET requirepass other");
    Node replica = servers.start(tls);
    assertThat(replica.run("CONFIG SET tls-replication yes masteruser copier masterauth secret"))
        .isEqualTo("+OK");
    replica.follow(primary.larder().server.tlsPort());
    primary.run("SET k v");
    replica.catchUpWith(primary);
  }

  @Test
  void aCommandThatFailsIsCountedAndCanForceAFullSync() {
    Node primary = servers.start();
    Node replica =
        servers.replicaOf(
            primary.port(), "replica-read-only", "no", "propagation-error-behavior", "panic");
    replica.run("SET k text");
    primary.run("LPUSH k a");
    primary.await("sync_full", "2");
    replica.catchUpWith(primary);
    assertThat(replica.info("unexpected_error_replies")).isEqualTo("1");
  }
}
