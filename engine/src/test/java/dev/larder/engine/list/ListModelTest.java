package dev.larder.engine.list;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.resp.Reply;
import dev.larder.store.Allocator;
import dev.larder.store.LongList;
import dev.larder.store.chain.PackChain;
import dev.larder.store.index.IndexWalker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListModelTest {
  @ParameterizedTest(name = "seed {0}, elements of up to {1} bytes")
  @CsvSource({"1, 8", "2, 300", "3, 3000", "4, 20000"})
  void behavesAsAnArrayListWhileMemoryIsRefused(long seed, int longest) {
    try (var larder = new TestEngine(seed)) {
      var history = new History(larder, new SplittableRandom(seed), longest);
      var encodings = new HashSet<Boolean>();
      for (int step = 0; step < 3_000; step++) {
        Allocator allocator = larder.engine.keyspace().allocator();
        allocator.refuseBeyond(step % 5 == 0 ? larder.usedBytes() + step % 300 : Long.MAX_VALUE);
        history.edit(step / 500 % 2 == 0);
        allocator.refuseBeyond(Long.MAX_VALUE);
        if (step % 50 == 0) {
          history.compare();
          larder.run("COPY l copy REPLACE");

          encodings.add(larder.usedBytes() > 4 * PackChain.PACK_BYTES);
        }
        larder.engine.upkeep();
      }
      assertThat(encodings).as("both long and short").hasSize(2);
      assertThat(history.refusals).isPositive();
    }
  }

  @Test
  void elementsOverTheThresholdGetPacksOfTheirOwn() {
    try (var larder = new TestEngine()) {
      larder.run("DEBUG QUICKLIST-PACKED-THRESHOLD 8b");
      larder.run("RPUSH l a b xxxxxxxxxx c d");
      var entries = new LongList();
      Keyspace keyspace = larder.engine.keyspace();
      keyspace.database(0).walker().collect(IndexWalker.START, entries);
      assertThat(new ListView(keyspace.allocator()).moveTo(entries.get(0)).packs()).isEqualTo(3);
      larder.run("DEBUG QUICKLIST-PACKED-THRESHOLD 0");
      larder.run("RPUSH other a b xxxxxxxxxx c d");
      assertThat(larder.run("OBJECT ENCODING other")).isEqualTo("\"listpack\"");
    }
  }

  @Test
  void theCompactorMovesLongListsOffSparsePages() {
    try (var larder = new TestEngine()) {
      for (int i = 0; i < 4_000; i++) {
        larder.run("RPUSH l" + i % 8 + " " + i + "x".repeat(4_000));
      }
      Reply before = larder.reply("LRANGE l0 0 -1");
      larder.run("DEL l1 l2 l3 l4 l5 l6 l7");
      larder.settle();
      assertThat(larder.engine.keyspace().allocator().activeBytes())
          .isLessThan(2 * larder.usedBytes());
      assertThat(larder.reply("LRANGE l0 0 -1")).isEqualTo(before);
    }
  }

  private static final class History {
    private final TestClient client;
    private final SplittableRandom random;
    private final int longest;
    private final List<String> model = new ArrayList<>();
    int refusals;

    History(TestEngine larder, SplittableRandom random, int longest) {
      client = larder.connect();
      this.random = random;
      this.longest = longest;
    }

    void edit(boolean growing) {
      String text = text();
      int index = random.nextInt(Math.max(1, model.size()));
      int batch = 1 + random.nextInt(1 + 800 / longest);
      switch (model.isEmpty() ? 0 : random.nextInt(growing ? 0 : 2, growing ? 7 : 10)) {
        case 0 -> IntStream.range(0, batch).forEach(_ -> push("RPUSH", model::addLast));
        case 1 -> IntStream.range(0, batch).forEach(_ -> push("LPUSH", model::addFirst));
        case 2 -> apply(() -> model.set(index, text), "LSET", "l", "" + index, text);
        case 3 -> {
          String pivot = model.get(index);
          apply(() -> model.add(model.indexOf(pivot), text), "LINSERT", "l", "BEFORE", pivot, text);
        }
        case 4 -> apply(() -> model.addFirst(model.removeLast()), "RPOPLPUSH", "l", "l");
        case 5 -> remove(model.get(index), random.nextInt(growing ? 1 : -3, 3));
        case 6 -> assertThat(client.run("LINDEX l " + index).asText()).isEqualTo(model.get(index));
        case 7 -> pop("LPOP", model, 2 * batch);
        case 8 -> pop("RPOP", model.reversed(), 2 * batch);
        default -> {
          int cut = random.nextInt(1 + model.size() / 20);
          client.run("LTRIM l " + cut + " " + (-cut - 1));
          model.subList(0, cut).clear();
          model.subList(model.size() - cut, model.size()).clear();
        }
      }
    }

    void compare() {
      assertThat(texts(client.run("LRANGE l 0 -1"))).isEqualTo(model);
      assertThat(client.run("EXISTS l").asLong()).isEqualTo(model.isEmpty() ? 0 : 1);
    }

    private void push(String command, Consumer<String> add) {
      String text = text();
      apply(() -> add.accept(text), command, "l", text);
    }

    private void pop(String command, List<String> from, int count) {
      List<String> taken = from.subList(0, Math.min(count, from.size()));
      assertThat(texts(client.run(command + " l " + count))).isEqualTo(List.copyOf(taken));
      taken.clear();
    }

    private void remove(String text, int count) {
      long removed = client.call(List.of("LREM", "l", "" + count, text)).asLong();
      int matches = Collections.frequency(model, text);
      assertThat(removed).isEqualTo(count == 0 ? matches : Math.min(matches, Math.abs(count)));
      for (long i = 0; i < removed; i++) {
        model.remove(count < 0 ? model.lastIndexOf(text) : model.indexOf(text));
      }
    }

    private void apply(Runnable change, String... words) {
      Reply reply = client.call(List.of(words));
      if (reply.isError()) {
        assertThat(reply.asText()).startsWith("OOM");
        refusals++;
      } else {
        change.run();
      }
    }

    private String text() {
      return random.nextInt(-9, 9)
          + "x".repeat(random.nextInt(4) == 0 ? 0 : random.nextInt(longest));
    }

    private static List<String> texts(Reply reply) {
      return reply.asList().stream().map(Reply::asText).toList();
    }
  }
}
