package dev.larder.server.supervision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.ManualClock;
import dev.larder.resp.RespClient;
import dev.larder.server.LarderServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// The test plays the sentinels. A lease of 0 ms has always run out, and one of an hour never has.
@Timeout(60)
class SupervisedServerTest {
  private static final String HOUR = "3600000";

  @TempDir Path folder;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable resource : opened) {
      resource.close();
    }
  }

  @Test
  void aPrimaryWritesOnlyUnderALease() {
    RespClient client = connect(start(builder -> builder));
    String seal = " group 5 " + field(client, "run_id");
    assertThat(client.run("SUPERVISE LEAD" + seal + " -1 1 " + HOUR + " absent"))
        .hasToString("+OK");
    assertThat(client.run("SET k v").asText()).startsWith("READONLY This primary has lost touch");
    assertThat(client.run("EVAL 'return 1' 0").asText()).startsWith("READONLY");
    assertThat(client.run("GET k")).hasToString("$nil");

    client.run("SUPERVISE LEAD" + seal + " 0 1 " + HOUR + " absent");
    assertThat(client.run("SET k v")).hasToString("+OK");
    assertThat(client.run("SUPERVISE FENCE" + seal.replace(" 5 ", " 4 ")).asText())
        .startsWith("STALE");
    assertThat(client.run("SUPERVISE FENCE group 6 another-run").asText()).startsWith("STALE");
    assertThat(client.run("SUPERVISE FENCE" + seal.replace("group", "other")).asText())
        .contains("Another group");
    assertThat(client.run("SET k v")).hasToString("+OK");
  }

  @Test
  void itsReplicasAloneKeepItWriting() {
    LarderServer primary = start(builder -> builder);
    RespClient replica = connect(start(builder -> builder.replicaOf("127.0.0.1", primary.port())));
    RespClient client = connect(primary);
    client.run(
        "SUPERVISE LEAD group 1 "
            + field(client, "run_id")
            + " -1 1 2000 "
            + field(replica, "run_id"));
    while (client.run("SET k v").isError()) {
      Thread.onSpinWait();
    }
    replica.run("SUPERVISE FENCE group 2 " + field(replica, "run_id"));
    assertThat(field(replica, "master_link_status")).isEqualTo("down");
    client.run(
        "SUPERVISE LEAD group 1 "
            + field(client, "run_id")
            + " -1 2 0 "
            + field(replica, "run_id"));
    assertThat(client.run("SET k v").asText()).startsWith("READONLY");
  }

  @Test
  void afterARestartItWaitsForItsSentinelsOrAnOperator() {
    LarderServer first = start(builder -> builder.dir(folder));
    int port = first.port();
    RespClient before = connect(first);
    before.run("SUPERVISE LEAD group 1 " + field(before, "run_id") + " -1 1 " + HOUR);
    first.close();

    RespClient client = connect(start(builder -> builder.dir(folder).port(port)));
    assertThat(client.run("SET k v").asText()).startsWith("READONLY This server has restarted");
    assertThat(client.run("PSYNC ? -1").asText()).startsWith("NOMASTERLINK");
    assertThat(client.run("SUPERVISE RELEASE")).hasToString("+OK");
    assertThat(client.run("SET k v")).hasToString("+OK");
    assertThat(folder.resolve("supervised-" + port)).doesNotExist();
  }

  @Test
  void aReplicaKeepsItsDataFromAPrimaryOfAnotherHistory() {
    LarderServer empty = start(builder -> builder);
    RespClient primary = connect(empty);
    RespClient client = connect(start(builder -> builder));
    client.run("SET k v");
    String follow =
        "SUPERVISE FOLLOW group 1 " + field(client, "run_id") + " 127.0.0.1 " + empty.port() + " ";
    client.run(follow + "another-history");
    while (Long.parseLong(field(primary, "sync_full")) < 2) {
      LockSupport.parkNanos(5_000_000);
    }
    assertThat(client.run("GET k")).hasToString("\"v\"");
  }

  @Test
  void aReplicaThatHasRestartedStillKeepsItsData() {
    LarderServer empty = start(builder -> builder);
    RespClient primary = connect(empty);
    LarderServer first = start(builder -> builder.dir(folder));
    int port = first.port();
    RespClient before = connect(first);
    before.run("SET k v");
    before.run("SUPERVISE FOLLOW group 1 " + field(before, "run_id") + " 127.0.0.1 " + port + " h");
    first.close();

    RespClient client =
        connect(start(it -> it.dir(folder).port(port).replicaOf("127.0.0.1", empty.port())));
    while (Long.parseLong(field(primary, "sync_full")) < 2) {
      LockSupport.parkNanos(5_000_000);
    }
    assertThat(client.run("GET k")).hasToString("\"v\"");
    assertThat(folder.resolve("supervised-" + port)).content().endsWith(": h\n");
  }

  @Test
  void aFencedPrimaryExpiresNothingThatWouldPutItAheadOfItsSuccessor() {
    var clock = new ManualClock();
    LarderServer primary = start(builder -> builder.clock(clock));
    RespClient client = connect(primary);
    String seal = " group 1 " + field(client, "run_id");
    client.run("SET k v PX 100");

    client.run("SUPERVISE FENCE" + seal);
    clock.advance(Duration.ofSeconds(1));
    primary.catchUp();
    assertThat(client.run("GET k")).hasToString("$nil");
    assertThat(client.run("DBSIZE")).hasToString(":1");

    assertThat(client.run("SUPERVISE RELEASE" + seal.replace("group", "earlier")).asText())
        .startsWith("STALE");
    client.run("SUPERVISE LEAD" + seal + " -1 1 " + HOUR);
    primary.catchUp();
    assertThat(client.run("DBSIZE")).hasToString(":0");
  }

  private LarderServer start(UnaryOperator<LarderServer.Builder> settings) {
    LarderServer server =
        settings.apply(LarderServer.builder().port(0).set("loglevel", "nothing")).start();
    opened.push(server);
    return server;
  }

  private RespClient connect(LarderServer server) {
    var client = new RespClient(server.port());
    opened.push(client);
    return client;
  }

  private static String field(RespClient client, String name) {
    return client.run("INFO").asText().replaceFirst("(?s).*\n" + name + ":([^\r]*).*", "$1");
  }
}
