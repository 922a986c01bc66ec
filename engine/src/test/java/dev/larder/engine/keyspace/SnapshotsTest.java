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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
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
