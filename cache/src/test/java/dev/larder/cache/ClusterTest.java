package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.cache.testing.Eventually;
import dev.larder.cache.testing.NeedsRedis;
import dev.larder.cache.testing.TestServer;
import io.lettuce.core.cluster.SlotHash;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@NeedsRedis
class ClusterTest extends CacheContract {
  @AutoClose private static final TestServer FIRST = TestServer.startClusterNode();
  @AutoClose private static final TestServer SECOND = TestServer.startClusterNode();
  private static final int HALF = SlotHash.SLOT_COUNT / 2;

  @BeforeAll
  static void formCluster() {
    FIRST.call("CLUSTER", "ADDSLOTSRANGE", "0", String.valueOf(HALF - 1));
    SECOND.call(
        "CLUSTER", "ADDSLOTSRANGE", String.valueOf(HALF), String.valueOf(SlotHash.SLOT_COUNT - 1));
    FIRST.call(
        "CLUSTER",
        "MEET",
        "127.0.0.1",
        String.valueOf(SECOND.port()),
        SECOND.commands().configGet("cluster-port").get("cluster-port"));
    Eventually.holds(
        () ->
            Stream.of(FIRST, SECOND)
                .allMatch(node -> node.commands().clusterInfo().contains("cluster_state:ok")));
  }

  @Override
  Fleet fleet() {
    return Fleet.on(FIRST.url());
  }

  @Test
  void followsASlotToAnotherNode() {
    long id =
        LongStream.range(0, 100)
            .filter(
                candidate ->
                    slotOf(candidate) < HALF
                        && FIRST.commands().clusterCountKeysInSlot(slotOf(candidate)) == 0
                        && slotOf(candidate)
                            != SlotHash.getSlot(fleet.keyNames().pinned("generation")))
            .findFirst()
            .orElseThrow();
    table.save(id, "old");
    var caches = fleet.instances(2, table::find);
    caches.forEach(cache -> Fleet.holdLocally(cache, id));

    String target = SECOND.commands().clusterMyId();
    SECOND.commands().clusterSetSlotImporting(slotOf(id), FIRST.commands().clusterMyId());
    FIRST.commands().clusterSetSlotMigrating(slotOf(id), target);
    FIRST
        .commands()
        .migrate(
            "127.0.0.1",
            SECOND.port(),
            fleet.keyNames().entry(String.valueOf(id)),
            0,
            Eventually.LIMIT.toMillis());
    caches.get(0).update(id, () -> table.save(id, "new"));
    assertThat(caches.get(0).get(id)).contains("new");
    SECOND.commands().clusterSetSlotNode(slotOf(id), target);
    FIRST.commands().clusterSetSlotNode(slotOf(id), target);

    caches.forEach(cache -> Fleet.holdLocally(cache, id));
    assertThat(caches).allSatisfy(cache -> assertThat(cache.get(id)).contains("new"));
  }

  private int slotOf(long id) {
    return SlotHash.getSlot(fleet.keyNames().entry(String.valueOf(id)));
  }
}
