package dev.larder.engine.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.Contents;
import dev.larder.engine.TestEngine;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.KeyName;
import dev.larder.engine.rdb.Codec;
import dev.larder.engine.rdb.RdbOutput;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Whatever makes a value large, its slices are small.
class SliceSizeTest {
  private final TestEngine larder = new TestEngine();

  @AfterEach
  void itIsSavedWholeInSmallSlices() {
    try (larder;
        var out = new RdbOutput()) {
      long entry = larder.engine.keyspace().peek(new KeyName(0, Key.UNHASHED, "k"));
      Codec codec = larder.engine.rdb().codec(Entry.type(entry));
      long cursor = Codec.START;
      do {
        cursor = codec.write(entry, cursor, out);
        assertThat(out.buffer().size()).isLessThan(2 * Codec.SLICE_BYTES);
        out.buffer().clear();
      } while (cursor != Codec.START);
      MemorySnapshot.load(
          MemorySnapshot.of(larder),
          RdbLoader.Mode.ALL_KEYS,
          loaded -> assertThat(Contents.of(loaded.engine)).isEqualTo(Contents.of(larder.engine)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"HSET k %d %s", "SADD k %d%s", "ZADD k 0 %d%s"})
  void longMembers(String add) {
    IntStream.range(0, 200).forEach(n -> larder.run(add.formatted(n, "v".repeat(2_000))));
  }

  @Test
  void manyPendingEntries() {
    IntStream.range(0, 1_500).forEach(_ -> larder.run("XADD k * f v"));
    for (String group : new String[] {"a", "b", "c"}) {
      larder.run("XGROUP CREATE k " + group + " 0");
      larder.run("XREADGROUP GROUP " + group + " first COUNT 400 STREAMS k >");
      larder.run("XGROUP CREATECONSUMER k " + group + " idle");
      larder.run("XREADGROUP GROUP " + group + " last STREAMS k >");
    }
  }
}
