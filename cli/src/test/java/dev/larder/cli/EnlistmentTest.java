package dev.larder.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.larder.resp.RespClient;
import dev.larder.sentinel.EmbeddedCluster;
import dev.larder.server.LarderServer;
import dev.larder.server.security.ClientTls;
import dev.larder.server.settings.HostAndPort;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class EnlistmentTest {
  /// Held here, or its level would be forgotten.
  private static final Logger RAFT_LOG = Logger.getLogger("org.apache.ratis");

  private final Access access =
      new Access(false, new ClientTls(null, null, null, null), "default", "NO_SUCH_VARIABLE");
  private SentinelGroup sentinels;

  @Test
  @Timeout(120)
  void aMistakeLeavesNothingBehind(@TempDir Path folder) throws InterruptedException {
    RAFT_LOG.setLevel(Level.OFF);
    try (var cluster = EmbeddedCluster.start(1, 0, folder);
        var first = node().start();
        var second = node().replicaOf("127.0.0.1", first.port()).start();
        var plain = LarderServer.builder().port(0).start();
        var client = new RespClient(first.port())) {
      sentinels = new SentinelGroup(List.of(access.toUrl(at(cluster.sentinel()))));
      refuses("cluster-enabled yes", "5000", at(plain));
      refuses("in a cluster already", "5000", at(cluster.servers().getFirst()));
      refuses("are one server", "5000", at(first), new HostAndPort("localhost", first.port()));
      refuses("is a replica", "5000", at(second), at(first));
      refuses("Invalid argument", "0", at(first));
      assertThat(client.run("ROLE").asList().getFirst().asText()).isEqualTo("master");
      assertThat(sentinels.ask(List.of("MASTERS")).asList()).hasSize(1);

      add("5000", at(first));
      assertThat(sentinels.map().shard("shard-2").primary().address()).isEqualTo(at(first));
    }
  }

  private void refuses(String reason, String downAfter, HostAndPort... shard) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> add(downAfter, shard))
        .withMessageContaining(reason);
  }

  private void add(String downAfter, HostAndPort... shard) throws InterruptedException {
    new Enlistment(sentinels, access, System.out)
        .add(List.of(Stream.of(shard).toList()), List.of("down-after-milliseconds", downAfter));
  }

  private static LarderServer.Builder node() {
    return LarderServer.builder()
        .port(0)
        .set("cluster-enabled", "yes")
        .set("shutdown-timeout", "0");
  }

  private static HostAndPort at(LarderServer server) {
    return new HostAndPort("127.0.0.1", server.port());
  }
}
