package dev.larder.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.resp.RespClient;
import java.time.Duration;
import org.junit.jupiter.api.RepeatedTest;

@EmbeddedLarder(replicas = 2, settings = "requirepass secret")
class ReplicasTest {
  @RepeatedTest(2)
  void eachTestFindsTheReplicasFollowing(TestLarder larder) {
    TestLarder heir = larder.replicas().getFirst();
    assertThat(run(heir, "DBSIZE")).isEqualTo(":0");
    run(larder, "SET k v EX 1000");
    larder.awaitReplicas();
    assertThat(larder.replicas()).allMatch(replica -> run(replica, "GET k").equals("\"v\""));
    larder.advance(Duration.ofHours(1));
    assertThat(run(heir, "GET k")).isEqualTo("$nil");

    larder.replicas().getLast().stop();
    run(heir, "REPLICAOF NO ONE");
    assertThat(run(heir, "SET k w")).isEqualTo("+OK");
    run(larder, "REPLICAOF " + heir.host() + " " + heir.port());
  }

  private static String run(TestLarder larder, String line) {
    try (var client = new RespClient(larder.port())) {
      client.run("AUTH secret");
      return client.run(line).toString();
    }
  }
}
