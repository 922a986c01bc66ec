package dev.larder.engine.hyperloglog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.resp.Reply;
import java.util.HashSet;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SketchesTest {
  private final SplittableRandom random = new SplittableRandom(3);

  @Test
  void mergedPartsHaveTheRegistersOfTheWhole() {
    try (var larder = new TestEngine()) {
      for (int round = 0; round < 4; round++) {
        larder.run("FLUSHALL");
        var items = new HashSet<String>();
        for (String part : List.of("a", "b", "c")) {
          List<String> added = items(1 << (3 * round + random.nextInt(4)));
          items.addAll(added);
          larder.run("PFADD " + part + " " + String.join(" ", added));
          larder.run("PFADD whole " + String.join(" ", added));
          larder.engine.compactor().purge();
          larder.settle();
        }
        long count = larder.reply("PFCOUNT whole").asLong();
        assertThat((double) count).isBetween(0.96 * items.size(), 1.04 * items.size());
        assertThat(larder.reply("PFCOUNT a b c").asLong()).isEqualTo(count);
        larder.run("PFMERGE a b c");
        assertThat(larder.run("PFDEBUG GETREG a")).isEqualTo(larder.run("PFDEBUG GETREG whole"));
      }
    }
  }

  @Test
  void anErrorOnACorruptSketchChangesNothing() {
    try (var larder = new TestEngine()) {
      TestClient client = larder.connect();
      int errors = 0;
      for (int round = 0; round < 60; round++) {
        larder.run("DEL k");
        larder.run("PFADD k " + String.join(" ", items(1 << random.nextInt(9))));
        var bytes = new StringBuilder(larder.reply("GET k").asText());
        bytes.setCharAt(random.nextInt(16, bytes.length()), (char) random.nextInt(256));
        bytes.setLength(bytes.length() - random.nextInt(3));
        for (String use : List.of("PFADD k a b c d e f", "PFCOUNT k", "PFCOUNT k k", "PFMERGE k")) {
          client.call(List.of("SET", "k", bytes.toString()));
          Reply reply = larder.reply(use);
          if (reply.isError()) {
            errors++;
            assertThat(reply.toString()).startsWith("-INVALIDOBJ");
            assertThat(larder.reply("GET k").asText()).isEqualTo(bytes.toString());
          }
        }
      }
      assertThat(errors).isGreaterThan(120);
    }
  }

  private List<String> items(int count) {
    return random.ints(count, 0, 50_000).mapToObj(Integer::toString).toList();
  }
}
