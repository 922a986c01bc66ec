package dev.larder.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.resp.RespClient;
import dev.larder.server.LarderServer;
import dev.larder.server.TestServer;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotMap.Shard;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.server.settings.HostAndPort;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/// Two nodes, to which the test is what the sentinels would be. `b` is in slot 3300, `a` in 15495.
abstract class TwoNodes {
  static final SlotSet LOW = SlotSet.range(0, 8191);
  static final SlotSet HIGH = SlotSet.ALL.minus(LOW);

  @TempDir Path dir;
  final TestServer[] servers = new TestServer[2];
  RespClient low;
  RespClient high;
  SlotMap map;
  private Consumer<LarderServer.Builder> settings;

  @AfterEach
  void stop() {
    Stream.of(servers).filter(Objects::nonNull).forEach(TestServer::close);
  }

  /// Takes settings, as names and values.
  void form(String... pairs) {
    form(
        builder -> {
          for (int i = 0; i < pairs.length; i += 2) {
            builder.set(pairs[i], pairs[i + 1]);
          }
        });
  }

  void form(Consumer<LarderServer.Builder> chosen) {
    settings = chosen;
    low = start(0);
    high = start(1);
    assertThat(run(low, "GET b")).isEqualTo("-CLUSTERDOWN Hash slot not served");
    push(new SlotMap("test", 1, List.of(shard(0, LOW), shard(1, HIGH)), List.of(), 0, ""));
  }

  RespClient start(int n) {
    servers[n] = newNode("node" + n);
    return connect(n);
  }

  TestServer newNode(String name) {
    Path own = dir.resolve(name);
    own.toFile().mkdir();
    return new TestServer(
        builder ->
            settings.accept(
                builder
                    .dir(own)
                    .set("save", "")
                    .set("cluster-enabled", "yes")
                    .set("enable-debug-command", "yes")
                    .set("shutdown-timeout", "0")
                    .set("loglevel", "nothing")));
  }

  /// Logs in, in case there is a password.
  RespClient connect(int n) {
    RespClient client = servers[n].connect();
    client.run("AUTH secret");
    return client;
  }

  /// A client of the first node that waits for `b`.
  RespClient block() {
    RespClient blocked = connect(0);
    blocked.send(List.of("BLPOP", "b", "0"));
    blocked.flush();
    await(() -> run(low, "INFO clients").contains("blocked_clients:1"));
    return blocked;
  }

  Shard shard(int n, SlotSet slots) {
    LarderServer server = servers[n].server;
    var address =
        new HostAndPort("127.0.0.1", server.tlsPort() == 0 ? server.port() : server.tlsPort());
    return new Shard(
        "" + n,
        slots,
        List.of(new SlotMap.Node(report(n == 0 ? low : high).identity(), address, false)));
  }

  void push(SlotMap next) {
    map = next;
    Stream.of(high, low)
        .forEach(
            node -> assertThat(node.call("CLUSTER", "SETMAP", next.spelled())).hasToString("+OK"));
  }

  static Report report(RespClient node) {
    return Report.parse(node.run("CLUSTER REPORT").asText());
  }

  static boolean isReady(RespClient node) {
    return report(node).transfer().stage() == Report.Stage.READY;
  }

  static String run(RespClient node, String line) {
    return node.run(line).toString();
  }

  /// The test's time-out ends the wait.
  static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      assertThat(Thread.interrupted()).isFalse();
      LockSupport.parkNanos(2_000_000);
    }
  }
}
