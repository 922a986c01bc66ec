package dev.larder.engine.sorted;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.resp.Reply;
import dev.larder.store.Allocator;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Closing a [TestEngine] also checks for leaks, and replays the effects.
class SortedSetModelTest {
  private record Member(String name, double score) {}

  private static final Comparator<Member> ORDER =
      Comparator.comparingDouble(Member::score).thenComparing(Member::name);

  /// A sorted set in plain Java.
  private static final class Model {
    final Map<String, Member> byName = new HashMap<>();
    final NavigableSet<Member> ordered = new TreeSet<>(ORDER);

    boolean put(Member member) {
      boolean added = !remove(member.name);
      byName.put(member.name, member);
      ordered.add(member);
      return added;
    }

    boolean remove(String name) {
      Member old = byName.remove(name);
      return old != null && ordered.remove(old);
    }

    long removeAll(List<Member> members) {
      members.forEach(member -> remove(member.name));
      return members.size();
    }

    List<Member> between(double above, double upTo) {
      return ordered.stream()
          .filter(member -> member.score > above && member.score <= upTo)
          .toList();
    }
  }

  @ParameterizedTest(name = "seed {0}, {1} names, {2} scores")
  @CsvSource({"1, 12, 4", "2, 120, 1000", "3, 3000, 3", "4, 3000, 100000"})
  void agreesWithAModelWhileMemoryIsCompactedAndRefused(long seed, int names, int scores) {
    var random = new SplittableRandom(seed);
    var model = new Model();
    try (var larder = new TestEngine(seed)) {
      Allocator allocator = larder.engine.keyspace().allocator();
      for (int step = 0; step < 6_000; step++) {
        int number = random.nextInt(names);
        String name =
            number % 3 == 0
                ? "" + (number - 5)
                : "m".repeat(number % (names > 128 ? 300 : 40)) + "." + number;
        var member = new Member(name, (random.nextInt(scores) - scores / 2) / 4.0);
        allocator.refuseBeyond(
            step % 4 == 0 ? allocator.usedBytes() + random.nextInt(100) : Long.MAX_VALUE);
        if (random.nextInt(10) < (step < 4_000 ? 8 : 2)) {
          add(larder, model, member, random.nextBoolean());
        } else {
          removeOrRead(larder, model, member, random);
        }
        allocator.refuseBeyond(Long.MAX_VALUE);
        if (step % 500 == 0) {
          assertThat(members(larder.reply("ZRANGE z 0 -1 WITHSCORES")))
              .isEqualTo(List.copyOf(model.ordered));
          larder.engine.compactor().purge();
          larder.settle();
        }
      }
    }
  }

  @Test
  void aCommandThatRunsOutOfMemoryHalfWayLeavesValidSets() {
    String pairs =
        IntStream.range(0, 200).mapToObj(i -> i + " m" + i).collect(Collectors.joining(" "));
    List<String> writes =
        List.of(
            "ZADD a " + pairs,
            "ZADD b 1 " + "x".repeat(70),
            "ZUNIONSTORE b 2 a b",
            "COPY b c REPLACE",
            "ZRANGESTORE a a 0 99",
            "GEOADD c 1 1 p 2 2 q");
    int refusals = 0;
    try (var larder = new TestEngine()) {
      Allocator allocator = larder.engine.keyspace().allocator();
      for (int spare = 0; spare < 14_000; spare += 1 + spare / 6) {
        larder.run("DEL a b c");
        larder.run("ZADD b 1 x 2 m7");
        for (String write : writes) {
          larder.settle();
          allocator.refuseBeyond(allocator.usedBytes() + spare);
          refusals += larder.run(write).startsWith("-OOM") ? 1 : 0;
          allocator.refuseBeyond(Long.MAX_VALUE);
        }
        for (String key : List.of("a", "b", "c")) {
          List<Member> members = members(larder.reply("ZRANGE " + key + " 0 -1 WITHSCORES"));
          assertThat(members).isSortedAccordingTo(ORDER);
          assertThat(larder.reply("ZINTERCARD 2 " + key + " " + key).asLong())
              .isEqualTo(members.size());
          assertThat(larder.reply("EXISTS " + key).asLong()).isEqualTo(members.isEmpty() ? 0 : 1);
        }
      }
    }
    assertThat(refusals).isGreaterThan(50);
  }

  @Test
  void aLargeSetIsCountedCompactedAndFreedInSlices() {
    try (var larder = new TestEngine()) {
      Keyspace keyspace = larder.engine.keyspace();
      larder.run("ZADD z 0 member:0");
      long empty = larder.usedBytes() - keyspace.bytesOf(onlyEntry(keyspace));
      for (int i = 0; i < 30_000; i += 2) {
        larder.run("ZADD z %d member:%d %d member:%d".formatted(i % 10, i, i % 10 + 1, i + 1));
      }
      larder.run("ZREMRANGEBYSCORE z 2 9");
      String before = larder.run("ZRANGE z 0 -1 WITHSCORES");
      long active = keyspace.allocator().activeBytes();
      for (int pass = 0; pass < 3; pass++) {
        larder.engine.compactor().purge();
        larder.settle();
      }
      assertThat(keyspace.allocator().activeBytes()).isLessThan(active * 3 / 4);
      assertThat(larder.run("ZRANGE z 0 -1 WITHSCORES")).isEqualTo(before);
      assertThat(larder.run("ZINTERCARD 2 z z")).isEqualTo(":6000");
      assertThat(keyspace.bytesOf(onlyEntry(keyspace))).isEqualTo(larder.usedBytes() - empty);

      larder.run("ZREMRANGEBYRANK z 0 -1");
      assertThat(keyspace.reclaimer().hasWork()).isTrue();
      larder.settle();
      assertThat(larder.usedBytes()).isLessThanOrEqualTo(empty);
    }
  }

  @Test
  void aBatchMayLookUpMembersOfAnyKindOfKey() {
    try (var larder = new TestEngine();
        var batch = larder.engine.newBatch()) {
      List.of("ZADD large 1 a 2 " + "x".repeat(70), "ZADD small 3 a", "SADD set " + "x".repeat(70))
          .forEach(larder::run);
      TestClient client = larder.connect();
      for (String request :
          List.of(
              "ZSCORE large a",
              "ZSCORE large b",
              "ZSCORE small a",
              "ZSCORE none a",
              "ZREM large a",
              "ZSCORE large a",
              "ZSCORE set a")) {
        batch.requests().add(List.of(request.split(" ")));
        batch.accept(client.session);
      }
      larder.engine.execute(batch);
      assertThat(client.receive().toString())
          .startsWith("[\"1\", $nil, \"3\", $nil, :1, $nil, -WRONGTYPE");
    }
  }

  @Test
  void waitersAreServedInOrderOfArrival() {
    try (var larder = new TestEngine()) {
      TestClient first = larder.connect();
      TestClient second = larder.connect();
      first.send(List.of("BZPOPMAX", "other", "z", "0"));
      second.send(List.of("BZMPOP", "0", "1", "z", "MIN", "COUNT", "5"));
      larder.run("ZADD source 1 a 2 b");
      assertThat(first.receive()).isEmpty();

      larder.run("ZUNIONSTORE z 1 source");
      assertThat(first.receive()).hasToString("[*[\"z\", \"b\", \"2\"]]");
      assertThat(second.receive()).hasToString("[*[\"z\", *[*[\"a\", \"1\"]]]]");
    }
  }

  private static long onlyEntry(Keyspace keyspace) {
    return keyspace.database(0).walker().randomMember(new SplittableRandom(1));
  }

  private static void add(TestEngine larder, Model model, Member member, boolean incrementing) {
    Reply reply =
        larder.reply((incrementing ? "ZINCRBY z " : "ZADD z ") + member.score + " " + member.name);
    if (reply.toString().startsWith("-OOM")) {
      return;
    }
    if (incrementing) {
      Member old = model.byName.get(member.name);
      double sum = member.score + (old == null ? 0 : old.score);
      model.put(new Member(member.name, sum));
      assertThat(Double.parseDouble(reply.asText())).isEqualTo(sum);
    } else {
      assertThat(reply.asLong()).isEqualTo(model.put(member) ? 1 : 0);
    }
  }

  private static void removeOrRead(
      TestEngine larder, Model model, Member member, RandomGenerator random) {
    double upTo = member.score + random.nextInt(200) / 4.0;
    String range = " z (" + member.score + " " + upTo;
    switch (random.nextInt(model.ordered.size() > 128 && upTo - member.score > 1 ? 5 : 6)) {
      case 0 ->
          assertThat(larder.reply("ZREM z " + member.name).asLong())
              .isEqualTo(model.remove(member.name) ? 1 : 0);
      case 1 -> {
        Member stored = model.byName.get(member.name);
        assertThat(larder.run("ZRANK z " + member.name))
            .isEqualTo(stored == null ? "$nil" : ":" + model.ordered.headSet(stored).size());
      }
      case 2 ->
          assertThat(members(larder.reply("ZRANGEBYSCORE" + range + " WITHSCORES LIMIT 2 70")))
              .isEqualTo(model.between(member.score, upTo).stream().skip(2).limit(70).toList());
      case 3 -> {
        List<Member> top = model.ordered.reversed().stream().limit(2).toList();
        assertThat(members(larder.reply("ZPOPMAX z 2"))).isEqualTo(top);
        model.removeAll(top);
      }
      case 4 ->
          assertThat(larder.reply("ZCOUNT" + range).asLong())
              .isEqualTo(model.between(member.score, upTo).size());
      default ->
          assertThat(larder.reply("ZREMRANGEBYSCORE" + range).asLong())
              .isEqualTo(model.removeAll(model.between(member.score, upTo)));
    }
  }

  private static List<Member> members(Reply reply) {
    List<Reply> words = reply.asList();
    return IntStream.range(0, words.size() / 2)
        .mapToObj(
            i ->
                new Member(
                    words.get(2 * i).asText(), Double.parseDouble(words.get(2 * i + 1).asText())))
        .toList();
  }
}
