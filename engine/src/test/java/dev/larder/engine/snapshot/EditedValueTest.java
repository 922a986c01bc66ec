package dev.larder.engine.snapshot;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.Contents;
import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.keyspace.Snapshots;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/// Members of a large collection change between its slices, and the snapshot shows none of that.
class EditedValueTest {
  private static final int MEMBERS = 6_000;

  /// In a command, `M` stands for a member and `N` for a number.
  enum Type {
    HASH("HSET", "M N", "HDEL", "HSET k M N M N", "HSETNX k M N", "HINCRBY k M N", "HDEL k M M"),
    SET("SADD", "M", "SREM", "SADD k M M", "SREM k M M"),
    SORTED("ZADD", "N M", "ZREM", "ZADD k GT CH N M N M", "ZINCRBY k N M", "ZREM k M M");

    final String adding;
    final String member;
    final String removing;
    final String edits;

    Type(String adding, String member, String removing, String... edits) {
      this.adding = adding;
      this.member = member;
      this.removing = removing;
      this.edits = String.join(";", edits);
    }
  }

  private final SplittableRandom random = new SplittableRandom(Long.getLong("seed", 1));
  private final TestEngine larder = new TestEngine();
  private final TestClient client = larder.connect();
  private final Snapshots snapshots = larder.engine.keyspace().snapshots();
  private List<MemorySnapshot> taken;

  @AfterEach
  void eachSnapshotIsOfItsInstant() {
    try (larder) {
      larder.settle();
      for (MemorySnapshot snapshot : taken) {
        MemorySnapshot.load(
            snapshot.bytes(),
            RdbLoader.Mode.ALL_KEYS,
            loaded -> assertThat(Contents.of(loaded.engine)).isEqualTo(snapshot.atBeginning));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void editsDoNotWait(Type type) {
    beginSlicing(type, 2);
    List<String> edits = List.of(type.edits.split(";"));
    int rounds = 0;
    for (; snapshots.isSlicing(); rounds++) {
      for (int i = 0; i < 100; i++) {
        runAtOnce(filledIn(edits.get(random.nextInt(edits.size()))));
      }
      runAtOnce("MULTI");
      edits.forEach(edit -> runAtOnce(filledIn(edit)));
      runAtOnce("EXEC");
      assertThat(snapshots.isSlicing()).isTrue();
      larder.engine.compactor().purge();
      snapshots.work();
    }
    assertThat(rounds).isGreaterThan(1);
  }

  /// Pages merge across the cursor, and with no member left the key goes.
  @ParameterizedTest
  @CsvSource({"HASH, 0", "HASH, 12", "SET, 0", "SET, 12", "SORTED, 0", "SORTED, 12"})
  void itMayShrink(Type type, int left) {
    beginSlicing(type, 1);
    runAtOnce(type.removing + " k " + names(IntStream.range(left, MEMBERS)));
    assertThat(snapshots.isSlicing()).isTrue();
    assertThat(larder.run("EXISTS k")).isEqualTo(left == 0 ? ":0" : ":1");
  }

  @ParameterizedTest
  @EnumSource
  void anotherChangeWaitsOrFinishesTheSave(Type type) {
    beginSlicing(type, 1);
    runAtOnce(type.removing + " k " + names(IntStream.range(0, 100)));
    assertThat(larder.connect().send(List.of("EXPIRE", "k", "100"))).isFalse();
    runAtOnce("EVAL redis.call('RENAME','k','other') 0");
    assertThat(snapshots.isSlicing()).isFalse();
  }

  @Test
  void editsWaitOnceTheirNamesTakeTooMuchMemory() {
    beginSlicing(Type.SET, 1);
    int added = 0;
    while (client.send(List.of("SREM", "k", added + "x".repeat(500_000)))) {
      assertThat(added++).isLessThan(10);
    }
    assertThat(added).isGreaterThan(1);
  }

  private void beginSlicing(Type type, int sinks) {
    larder.run(
        IntStream.range(0, MEMBERS)
            .mapToObj(n -> type.member.replace("N", "" + n % 50).replace("M", name(n)))
            .collect(joining(" ", type.adding + " k ", "")));
    taken = IntStream.range(0, sinks).mapToObj(_ -> new MemorySnapshot(larder.engine)).toList();
    snapshots.work();
    assertThat(snapshots.isSlicing()).isTrue();
  }

  private void runAtOnce(String request) {
    assertThat(client.send(List.of(request.split(" ")))).as(request).isTrue();
  }

  private String filledIn(String edit) {
    return Stream.of(edit.split(" "))
        .map(word -> word.equals("M") ? name(random.nextInt(MEMBERS * 5 / 4)) : word)
        .map(word -> word.equals("N") ? "" + random.nextInt(-20, 60) : word)
        .collect(joining(" "));
  }

  private static String names(IntStream numbers) {
    return numbers.mapToObj(EditedValueTest::name).collect(joining(" "));
  }

  private static String name(int number) {
    return number + "-".repeat(50);
  }
}
