package dev.larder.engine.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.Contents;
import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.keyspace.Snapshots;
import dev.larder.engine.settings.EvictionPolicy;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Whatever happens to a large value during a snapshot, no one step saves all of it.
class LargeValuesTest {
  private final TestEngine larder = new TestEngine();
  private final Snapshots snapshots = larder.engine.keyspace().snapshots();
  private MemorySnapshot snapshot;

  @BeforeEach
  void beginASnapshot() {
    larder.settings.rdbCompression = false;
    larder.run(
        IntStream.range(0, 3_000)
            .mapToObj(n -> n + " " + "v".repeat(100))
            .collect(Collectors.joining(" ", "HSET large ", "")));
    Stream.of("PEXPIRE large 1000", "HPEXPIRE large 10 FIELDS 1 7", "RPUSH small 1")
        .forEach(larder::run);
    snapshot = new MemorySnapshot(larder.engine);
    snapshots.beginIfIdle();
  }

  @AfterEach
  void theSnapshotIsWhole() {
    try (larder) {
      larder.settle();
      assertThat(snapshots.removedBytes()).isZero();
      MemorySnapshot.load(
          snapshot.bytes(),
          RdbLoader.Mode.ALL_KEYS,
          loaded -> assertThat(Contents.of(loaded.engine)).isEqualTo(snapshot.atBeginning));
    }
  }

  @ParameterizedTest(name = "after {0} slices")
  @ValueSource(ints = {0, 1})
  void oneThatExpiresIsSavedAfterwards(int slices) {
    IntStream.range(0, slices).forEach(_ -> snapshots.work());
    larder.advance(1001);
    assertThat(larder.run("EXISTS large")).isEqualTo(":0");
    assertThat(snapshots.removedBytes()).isGreaterThan(Snapshots.LARGE_BYTES);
    assertThat(larder.run("SET large new")).isEqualTo("+OK");
  }

  @Test
  void oneThatIsEvictedMakesRoomAtOnce() {
    larder.settings.evictionPolicy = EvictionPolicy.VOLATILE_TTL;
    larder.settings.maxMemoryBytes = 200_000;
    assertThat(larder.run("SET other 1")).isEqualTo("+OK");
    assertThat(snapshots.removedBytes()).isGreaterThan(Snapshots.LARGE_BYTES);
  }

  @Test
  void anExpiredFieldIsReclaimedOnceItIsSaved() {
    larder.advance(11);
    larder.engine.upkeep();
    assertThat(snapshot.ended).isFalse();
    assertThat(larder.run("INFO stats")).contains("expired_subkeys:0");
    larder.settle();
    larder.advance(100);
    larder.settle();
    assertThat(larder.run("INFO stats")).contains("expired_subkeys:1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"HGET large 7", "HRANDFIELD large 3000"})
  void aReaderPassesOverAnExpiredField(String request) {
    snapshots.work();
    larder.advance(11);
    assertThat(larder.run(request)).doesNotContain("\"7\"").doesNotContain("vvv");
    assertThat(snapshots.isSlicing()).isTrue();
  }

  @Test
  void aWriteWaitsForTheRoomThatAFlushWillFree() {
    larder.settings.maxMemoryBytes = 200_000;
    larder.run("FLUSHALL");
    assertWaits(larder.connect(), List.of("SET", "a", "1"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MULTI; SET a 1; HSET large a 1; EXEC",
        "EVAL return(redis.call('HSET',KEYS[1],1,1)) 1 large",
        "SORT small STORE large"
      })
  void whatNamesItWaitsBeforeItBegins(String requests) {
    List<String> lines = List.of(requests.split("; "));
    TestClient client = larder.connect();
    lines.subList(0, lines.size() - 1).forEach(client::run);
    assertWaits(client, List.of(lines.getLast().split(" ")));
  }

  private void assertWaits(TestClient client, List<String> request) {
    assertThat(client.send(request)).isFalse();
    assertThat(larder.run("PING")).isEqualTo("+PONG");
    larder.settle();
    assertThat(client.call(request).isError()).isFalse();
  }
}
