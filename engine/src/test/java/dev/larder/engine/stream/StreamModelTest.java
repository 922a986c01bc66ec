package dev.larder.engine.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.resp.Reply;
import dev.larder.resp.Words;
import dev.larder.store.Allocator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamModelTest {
  @ParameterizedTest(name = "seed {0}, blocks of {1}")
  @CsvSource({"1, 1", "2, 4", "3, 100"})
  void behavesAsTwoTreeMapsWhileMemoryIsRefusedAndCompacted(long seed, int blockEntries) {
    try (var larder = new TestEngine(seed)) {
      larder.settings.streamNodeMaxEntries = blockEntries;
      larder.run("XGROUP CREATE s g 0 MKSTREAM");
      var history = new History(larder, new SplittableRandom(seed));
      for (int step = 0; step < 4_000; step++) {
        history.edit();
        if (step % 200 == 199) {
          history.compare();
          // The copy's blocks lie between the original's, and leave gaps when it goes.
          larder.run("COPY s copy" + step % 3 + " REPLACE");
          larder.engine.compactor().purge();
        }
        larder.engine.upkeep();
      }
      assertThat(history.refusals).isPositive();
      assertThat(history.pending).isNotEmpty();
    }
  }

  @ParameterizedTest(name = "with memory to spare: {0}")
  @CsvSource({"true", "false"})
  void aDestroyedGroupIsFreedInSlicesIfMemoryAllows(boolean spare) {
    try (var larder = new TestEngine()) {
      for (int i = 0; i < 3_000; i++) {
        larder.run("XADD s * f v");
      }
      long without = larder.usedBytes();
      larder.run("XGROUP CREATE s g 0");
      larder.run("XREADGROUP GROUP g c STREAMS s >");
      larder.engine.keyspace().allocator().refuseBeyond(spare ? Long.MAX_VALUE : 0);

      assertThat(larder.run("XGROUP DESTROY s g")).isEqualTo(":1");

      assertThat(larder.reply("XINFO GROUPS s").asList()).isEmpty();
      assertThat(larder.usedBytes() > without).isEqualTo(spare);
      larder.engine.keyspace().allocator().refuseBeyond(Long.MAX_VALUE);
      larder.settle();
      assertThat(larder.usedBytes()).isEqualTo(without);
    }
  }

  @Test
  void theCompactorMovesEveryPartOfAStream() {
    try (var larder = new TestEngine()) {
      int streams = 8;
      for (int i = 0; i < 5_000 * streams; i++) {
        String key = "s" + i % streams;
        if (i < streams) {
          larder.run("XGROUP CREATE " + key + " g 0 MKSTREAM");
        }
        larder.run("XADD " + key + " * f " + "v".repeat(100));
        larder.run("XREADGROUP GROUP g c" + i % 5 + " STREAMS " + key + " >");
      }
      larder.run("DEL s1 s2 s3 s4 s5 s6 s7");
      larder.settle();
      Reply before = larder.reply("XINFO STREAM s0 FULL COUNT 0");
      long activeBytes = larder.engine.keyspace().allocator().activeBytes();
      larder.engine.compactor().purge();
      larder.settle();
      assertThat(larder.engine.keyspace().allocator().activeBytes())
          .isLessThanOrEqualTo(activeBytes)
          .isLessThan(4 * larder.usedBytes());
      assertThat(larder.reply("XINFO STREAM s0 FULL COUNT 0")).isEqualTo(before);
    }
  }

  @Test
  void readersWaitForEntriesAndGroupReadersForTheirKeyToo() {
    try (var larder = new TestEngine()) {
      List.of("XADD s 1 a 1", "XGROUP CREATE s g $").forEach(larder::run);
      List<TestClient> clients = Stream.generate(larder::connect).limit(3).toList();
      clients.get(0).block("XREAD BLOCK 0 STREAMS s $");
      clients.get(1).block("XREADGROUP GROUP g a BLOCK 0 STREAMS s >");
      clients.get(2).block("XREADGROUP GROUP g b BLOCK 0 STREAMS s >");
      larder.run("XADD s 2 a 2");
      String entry = "[*[*[\"s\", *[*[\"2-0\", *[\"a\", \"2\"]]]]]]";
      assertThat(clients.stream().map(client -> client.receive().toString()))
          .containsExactly(entry, entry, "[]");
      larder.run("DEL s");
      assertThat(clients.get(2).receive().getFirst().asText()).startsWith("NOGROUP");
    }
  }

  private static final class History {
    final NavigableMap<Long, String> pending = new TreeMap<>();
    int refusals;
    private final NavigableMap<Long, List<String>> entries = new TreeMap<>();
    private final TestEngine larder;
    private final SplittableRandom random;
    private long last;
    private long delivered;

    History(TestEngine larder, SplittableRandom random) {
      this.larder = larder;
      this.random = random;
    }

    void edit() {
      long id = Math.max(1, last - random.nextInt(300));
      String consumer = "c" + random.nextInt(3);
      switch (random.nextInt(12)) {
        case 0 ->
            assertThat(larder.reply("XDEL s " + id).asLong())
                .isEqualTo(entries.remove(id) == null ? 0 : 1);
        case 1 ->
            assertThat(larder.reply("XACK s g " + id).asLong())
                .isEqualTo(pending.remove(id) == null ? 0 : 1);
        case 2 -> {
          larder.run("XTRIM s MINID " + Math.max(0, id - 1000));
          entries.headMap(id - 1000).clear();
        }
        case 3 -> {
          if (succeeds("XCLAIM s g " + consumer + " 0 " + id + " FORCE")) {
            pending.compute(id, (_, _) -> entries.containsKey(id) ? consumer : null);
          }
        }
        case 4, 5, 6 -> {
          Long next = entries.higherKey(delivered);
          if (succeeds("XREADGROUP GROUP g " + consumer + " COUNT 1 STREAMS s >") && next != null) {
            delivered = next;
            pending.put(next, consumer);
          }
        }
        default -> {
          List<String> fields =
              random.nextInt(4) == 0
                  ? List.of("7", "" + id, "b", "")
                  : List.of("a", "v".repeat(random.nextInt(200)));
          if (succeeds(
              "XADD s "
                  + ++last
                  + fields.stream()
                      .map(word -> " " + Words.quote(word))
                      .collect(Collectors.joining()))) {
            entries.put(last, fields);
          }
        }
      }
    }

    void compare() {
      long from = random.nextLong(last);
      assertThat(range("XRANGE s " + from + " +")).containsExactlyEntriesOf(entries.tailMap(from));
      assertThat(range("XREVRANGE s " + from + " -"))
          .containsExactlyEntriesOf(entries.descendingMap().tailMap(from));
      assertThat(larder.reply("XLEN s").asLong()).isEqualTo(entries.size());
      var owners = new TreeMap<Long, String>();
      for (String consumer : List.of("c0", "c1", "c2")) {
        larder
            .reply("XPENDING s g - + 99999 " + consumer)
            .asList()
            .forEach(item -> owners.put(idOf(item), item.asList().get(1).asText()));
      }
      assertThat(owners).isEqualTo(pending);
    }

    private Map<Long, List<String>> range(String command) {
      var found = new LinkedHashMap<Long, List<String>>();
      larder
          .reply(command)
          .asList()
          .forEach(
              entry ->
                  found.put(
                      idOf(entry),
                      entry.asList().get(1).asList().stream().map(Reply::asText).toList()));
      return found;
    }

    private boolean succeeds(String command) {
      Allocator allocator = larder.engine.keyspace().allocator();
      allocator.refuseBeyond(
          random.nextInt(4) == 0 ? larder.usedBytes() + random.nextInt(600) : Long.MAX_VALUE);
      boolean refused = larder.run(command).startsWith("-OOM");
      allocator.refuseBeyond(Long.MAX_VALUE);
      refusals += refused ? 1 : 0;
      return !refused;
    }

    private static long idOf(Reply entry) {
      return Long.parseLong(entry.asList().getFirst().asText().replace("-0", ""));
    }
  }
}
