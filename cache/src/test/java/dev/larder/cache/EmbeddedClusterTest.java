package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.cache.testing.Eventually;
import dev.larder.cache.testing.TestServer;
import io.lettuce.core.cluster.SlotHash;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/// Two Larder nodes, which get their slot maps from the test in place of sentinels.
@EnabledIfSystemProperty(named = "larder.test.cluster", matches = "true")
class EmbeddedClusterTest extends CacheContract {
  @AutoClose private static final TestServer FIRST = TestServer.startClusterNode();
  @AutoClose private static final TestServer SECOND = TestServer.startClusterNode();

  @BeforeAll
  static void formCluster() {
    sendMap(1, 8192, "");
  }

  @Override
  Fleet fleet() {
    return Fleet.on(FIRST.url());
  }

  @Test
  void followsSlotsToAnotherNode() {
    long id =
        LongStream.range(0, 100).filter(any -> slotOf(any) / 4096 == 1).findFirst().orElseThrow();
    table.save(id, "old");
    var caches = fleet.instances(2, table::find);
    caches.forEach(cache -> Fleet.holdLocally(cache, id));

    sendMap(2, 8192, "move first second 4096-8191\n");
    Eventually.holds(() -> FIRST.ask("CLUSTER", "REPORT").contains(" READY "));
    sendMap(3, 4096, "");

    caches.get(0).update(id, () -> table.save(id, "new"));
    Eventually.passes(
        () -> assertThat(caches).allSatisfy(cache -> assertThat(cache.get(id)).contains("new")));
    caches.forEach(cache -> Fleet.holdLocally(cache, id));
  }

  private int slotOf(long id) {
    return SlotHash.getSlot(fleet.keyNames().entry(String.valueOf(id)));
  }

  private static void sendMap(int epoch, int border, String move) {
    String map =
        "slot-map 1 2 %d test %d %2$d \"\"\n".formatted(move.lines().count(), epoch)
            + shard("first", "0-" + (border - 1), FIRST)
            + shard("second", border + "-16383", SECOND)
            + move;
    SECOND.ask("CLUSTER", "SETMAP", map);
    FIRST.ask("CLUSTER", "SETMAP", map);
  }

  private static String shard(String name, String slots, TestServer node) {
    String[] report = node.ask("CLUSTER", "REPORT").split(" ", 3);
    return "shard 1 %s %s\nnode %s %s \"\" 0 \"\" 127.0.0.1 %d up\n"
        .formatted(name, slots, report[0], report[1], node.port());
  }
}
