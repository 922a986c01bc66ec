package dev.larder.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.resp.RespClient;
import dev.larder.server.cluster.map.SlotMap;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/// The test is what `larder cluster import` would be.
class IngestTest extends TwoNodes {
  private static final String JOIN = "CLUSTER INGEST mine 0-8191";

  @Test
  void keepsKeysFromClientsAndFromExpiryUntilItEnds() {
    form();
    RespClient blocked = block();
    RespClient importer = connect(0);
    assertThat(run(importer, JOIN)).isEqualTo("+OK");
    assertThat(blocked.receive().toString()).startsWith("-READONLY");
    assertThat(run(low, "SET b 1")).startsWith("-READONLY");
    assertThat(run(low, "EVAL \"return redis.call('set','b',1)\" 1 b")).startsWith("-READONLY");

    run(importer, "SET b saved PX 50");
    run(importer, "SET c doomed PX 50");
    servers[0].clock.advance(Duration.ofSeconds(1));
    servers[0].server.catchUp();
    assertThat(low.run("GET b").isNull()).isTrue();
    assertThat(run(importer, "PERSIST b")).isEqualTo(":1");

    assertThat(run(importer, "CLUSTER INGESTED")).isEqualTo("+OK");
    assertThat(run(low, "APPEND b !")).isEqualTo(":6");
    servers[0].server.catchUp();
    assertThat(run(low, "DBSIZE")).isEqualTo(":1");
  }

  @Test
  void failsForWantOfRoomRatherThanEvict() {
    form("maxmemory-policy", "allkeys-lru");
    RespClient importer = connect(0);
    run(importer, JOIN);
    run(importer, "SET b 1");
    run(importer, "SET c 1");
    run(low, "CONFIG SET maxmemory 1");
    assertThat(run(importer, "SET {b}x 1")).startsWith("-OOM");
    assertThat(run(low, "DBSIZE")).isEqualTo(":2");
  }

  @Test
  void takesOneImportIntoAnEmptyNodeWhoseSlotsStay() {
    form();
    run(high, "SET a 1");
    assertThat(run(high, "CLUSTER INGEST mine 8192-16383")).contains("holds data");
    assertThat(run(low, "CLUSTER INGEST mine 0-99")).contains("does not lead those slots");
    assertThat(run(low, "CLUSTER INGESTED")).contains("No import");

    RespClient importer = connect(0);
    run(importer, JOIN);
    assertThat(run(low, "CLUSTER INGEST other 0-8191")).contains("Another import");
    push(new SlotMap("test", 2, List.of(shard(0, HIGH), shard(1, LOW)), List.of(), 0, ""));
    assertThat(run(importer, "SET b 1")).contains("changed during the import");
    assertThat(run(low, "SET a 2")).isEqualTo("+OK");
  }
}
