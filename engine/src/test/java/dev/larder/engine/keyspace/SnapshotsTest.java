package dev.larder.engine.keyspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.Contents;
import dev.larder.engine.Engine;
import dev.larder.engine.RandomWrites;
import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotsTest {
  /// Fills up after a few entries, as a slow disk would make it.
  private static final class SlowSink implements SnapshotSink {
    final Map<String, String> saved = new TreeMap<>();
    final Engine engine;
    Map<String, String> atBeginning;
    int room;
    boolean ended;

    SlowSink(Engine engine) {
      this.engine = engine;
      engine.keyspace().snapshots().request(this);
    }

    @Override
    public void begin() {
      atBeginning = Contents.of(engine);
    }

    @Override
    public void accept(int database, long entry) {
      room--;
      assertThat(saved.put(Contents.name(database, entry), Contents.describe(engine, entry)))
          .as("saved before")
          .isNull();
    }

    @Override
    public boolean isFull() {
      return room <= 0;
    }

    @Override
    public void end() {
      ended = true;
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void aSnapshotIsOnePointInTimeWhateverHappensMeanwhile(long seed) {
    try (var larder = new TestEngine(seed)) {
      var writes = new RandomWrites(seed, 400);
      for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 900; i++) {
          larder.run("SET key" + i + " " + round + (i % 2 == 0 ? " PX " + (i + 1) : ""));
        }
        var sink = new SlowSink(larder.engine);
        while (!sink.ended) {
          sink.room = 3;
          larder.engine.upkeep();
          sink.room = 1_000;
          IntStream.range(0, 4).forEach(i -> larder.run(writes.next()));
          larder.advance(1);
          larder.engine.compactor().purge();
        }
        assertThat(sink.saved).hasSizeGreaterThan(800).isEqualTo(sink.atBeginning);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          RPUSH k LONG LONG end   | LSET k 0 b; LPOP k; LINSERT k BEFORE LONG b; LREM k 1 LONG; LMOVE k k LEFT RIGHT
          SADD k a LONG            | SADD k b; SREM k a; SPOP k; SMOVE k other a; SINTERSTORE k other
          HSET k a 1 LONG 2        | HINCRBY k a 1; HDEL k a; HEXPIRE k 9 FIELDS 1 a; HGETEX k EX 9 FIELDS 1 a
          ZADD k 1 a 2 LONG        | ZINCRBY k 5 a; ZPOPMIN k; ZREMRANGEBYRANK k 0 0; GEOADD k 1 2 b
          XADD k 1 a LONG; XGROUP CREATE k g 0; XREADGROUP GROUP g c STREAMS k >; XADD k 2 a b | XACK k g 1; XREADGROUP GROUP g c STREAMS k >; XREADGROUP GROUP g c STREAMS k 0; XCLAIM k g d 0 1; XDEL k 1; XGROUP DESTROY k g; XTRIM k MAXLEN 0
          PFADD k a                | PFADD k b; PFCOUNT k; SETBIT k 0 1; BITFIELD k INCRBY u8 0 1; BITOP NOT k k
          BF.ADD k a               | BF.ADD k b; BF.LOADCHUNK k 2 x
          CF.ADD k a               | CF.ADD k b; CF.DEL k a
          """)
  void aValueOfAnyTypeIsSavedBeforeItChanges(String setUp, String changes) {
    for (String change : (changes + "; DEL k; RENAME k other; SET k v").split("; ", -1)) {
      try (var larder = new TestEngine()) {
        String text = "x".repeat(5_000);
        Stream.of(setUp.replace("LONG", text).split("; ")).forEach(larder::run);
        var sink = new SlowSink(larder.engine);
        larder.settle();
        sink.room = 10;
        assertThat(sink.saved).isEmpty();
        larder.run(change.replace("LONG", text));
        assertThat(Contents.of(larder.engine)).as(change).isNotEqualTo(sink.atBeginning);
        larder.settle();
        assertThat(sink.saved).as(change).isEqualTo(sink.atBeginning);
      }
    }
  }

  @Test
  void writersWaitForAFullSinkAndReadersDoNot() {
    try (var larder = new TestEngine()) {
      larder.run("MSET a 1 b 2");
      var sink = new SlowSink(larder.engine);
      larder.settle();
      TestClient writer = larder.connect();
      assertThat(writer.send(List.of("SET", "a", "3"))).isFalse();
      assertThat(larder.run("GET a")).isEqualTo("\"1\"");
      sink.room = 10;
      assertThat(writer.send(List.of("SET", "a", "3"))).isTrue();
    }
  }

  @Test
  void aCancelledSnapshotDoesNotSpoilTheNext() {
    try (var larder = new TestEngine()) {
      larder.run("MSET a 1 b 2 c 3");
      var cancelled = new SlowSink(larder.engine);
      cancelled.room = 1;
      larder.settle();
      var next = new SlowSink(larder.engine);
      next.room = 10;
      larder.engine.keyspace().snapshots().cancel(cancelled);
      larder.settle();
      assertThat(cancelled.saved).hasSize(1);
      assertThat(next.ended).isTrue();
      assertThat(next.saved).containsOnlyKeys("0/a", "0/b", "0/c");
    }
  }
}
