package dev.larder.engine.set;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestEngine;
import dev.larder.engine.collection.Churn;
import dev.larder.resp.Reply;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SetTest {
  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2})
  void behavesLikeAJavaSetInEveryForm(long seed) {
    var random = new SplittableRandom(seed);
    var model = List.<Set<String>>of(new HashSet<>(), new HashSet<>(), new HashSet<>());
    var encodings = new HashSet<String>();
    try (var larder = new TestEngine(seed)) {
      larder.settings.setMaxIntsetEntries = 12;
      larder.settings.setMaxListpackEntries = 20;
      var churn = new Churn(larder, random);
      for (int step = 0; step < 6_000; step++) {
        int key = random.nextInt(3);
        int otherKey = random.nextInt(3);
        Set<String> set = model.get(key);
        Set<String> other = model.get(otherKey);
        int number = random.nextInt(step / 1_000 % 2 == 0 ? 40 : 600);
        String member = Churn.word(key == 0 ? number & ~2 : number, number > 40);
        String arguments = " s" + key + " " + member;
        switch (random.nextInt(step % 40 == 0 ? 15 : 10)) {
          case 0, 1 -> check(churn.attempt("SREM" + arguments), () -> set.remove(member));
          case 2 -> check(churn.attempt("SISMEMBER" + arguments), () -> set.contains(member));
          case 3 ->
              check(
                  churn.attempt("SMOVE s" + otherKey + arguments),
                  () -> other.remove(member) && (set.add(member) || set.contains(member)));
          case 10 -> {
            List<String> popped = Churn.texts(larder.reply("SPOP s" + key + " 30"));
            assertThat(popped).hasSize(Math.min(30, set.size())).allMatch(set::remove);
          }
          case 11 -> store(churn, "SINTERSTORE", model, key, otherKey, Set::retainAll);
          case 12 -> store(churn, "SUNIONSTORE", model, key, otherKey, Set::addAll);
          case 13 -> store(churn, "SDIFFSTORE", model, key, otherKey, Set::removeAll);
          case 14 -> churn.fragment();
          default -> check(churn.attempt("SADD" + arguments), () -> set.add(member));
        }
        if (step % 20 == 0) {
          larder.engine.upkeep();
          assertThat(Churn.texts(larder.reply("SMEMBERS s" + key)).stream().sorted().toList())
              .isEqualTo(set.stream().sorted().toList());
          encodings.add(larder.run("OBJECT ENCODING s" + key).replace("\"", ""));
        }
      }
      assertThat(churn.refusals()).isPositive();
      assertThat(encodings).contains("intset", "listpack", "hashtable");
    }
  }

  @Test
  void aRequestThatRunsOutOfMemoryKeepsItsFirstMembers() {
    try (var larder = new TestEngine()) {
      larder.engine.keyspace().allocator().refuseBeyond(larder.usedBytes() + 3_000);
      assertThat(larder.run("SADD s " + members(1_000))).startsWith("-OOM");
      int kept = (int) larder.reply("SCARD s").asLong();
      assertThat(kept).isBetween(50, 500);
      assertThat(larder.effects()).endsWith("SADD s " + members(kept));
    }
  }

  @Test
  void aBigSetIsFreedInSlices() {
    try (var larder = new TestEngine()) {
      long empty = larder.usedBytes();
      larder.run("SADD s " + members(20_000));
      long full = larder.usedBytes();
      larder.run("DEL s");
      assertThat(larder.usedBytes()).isGreaterThan(full * 9 / 10);
      larder.settle();
      assertThat(larder.usedBytes()).isEqualTo(empty);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 100, 900})
  void randomMembersAreDistinct(int count) {
    try (var larder = new TestEngine()) {
      larder.run("SADD s " + members(1_000));
      assertThat(Churn.texts(larder.reply("SRANDMEMBER s " + count)))
          .hasSize(count)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void anAbsurdNumberOfRepeatsIsRefused() {
    try (var larder = new TestEngine()) {
      larder.run("SADD s " + "m".repeat(10_000));
      assertThat(larder.run("SRANDMEMBER s -9223372036854775807")).contains("out of range");
      larder.settings.longestBulkBytes = 1 << 20;
      assertThat(larder.run("SRANDMEMBER s -200")).contains("proto-max-bulk-len");
      assertThat(larder.reply("SRANDMEMBER s -100").asList()).hasSize(100);
    }
  }

  private static void check(Optional<Reply> reply, BooleanSupplier model) {
    reply.ifPresent(found -> assertThat(found.asLong() == 1).isEqualTo(model.getAsBoolean()));
  }

  private static void store(
      Churn churn,
      String command,
      List<Set<String>> model,
      int key,
      int otherKey,
      BiConsumer<Set<String>, Set<String>> operation) {
    churn
        .attempt("%s s%d s%<d s%d".formatted(command, key, otherKey))
        .ifPresent(
            reply -> {
              operation.accept(model.get(key), Set.copyOf(model.get(otherKey)));
              assertThat(reply.asLong()).isEqualTo(model.get(key).size());
            });
  }

  private static String members(int count) {
    return IntStream.range(0, count).mapToObj(i -> "m" + i).collect(Collectors.joining(" "));
  }
}
