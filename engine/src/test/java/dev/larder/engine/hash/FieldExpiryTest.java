package dev.larder.engine.hash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestEngine;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.engine.settings.ExpireStrategy;
import dev.larder.resp.Reply;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FieldExpiryTest {
  @ParameterizedTest
  @ValueSource(ints = {3, 600})
  void anUntouchedFieldGoesInTheMillisecondAfterItsDeadline(int fields) {
    try (var larder = new TestEngine()) {
      larder.run("HSET h " + words(2 * fields));
      larder.run("HPEXPIRE h 40 FIELDS 1 f0");
      larder.run("HPEXPIRE h 10 FIELDS 1 f2");
      larder.run("RENAME h moved");
      larder.advance(10);
      larder.settle();
      assertThat(larder.engine.upkeep()).isEqualTo(1);
      assertThat(larder.reply("HLEN moved").asLong()).isEqualTo(fields);
      larder.advance(1);
      larder.settle();
      assertThat(larder.reply("HLEN moved").asLong()).isEqualTo(fields - 1);
      larder.advance(30);
      larder.settle();
      assertThat(larder.effects()).endsWith("HDEL moved f2", "HDEL moved f0");
      assertThat(larder.reply("INFO").asText()).contains("expired_subkeys:2", "subexpiry=0");
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 10000", "200, 50"})
  void manyFieldsThatFallDueTogetherGoInSlices(int hashes, int fields) {
    try (var larder = new TestEngine()) {
      long empty = larder.usedBytes();
      for (int i = 0; i < hashes; i++) {
        larder.run("HSETEX h" + i + " PX 5 FIELDS " + fields + " " + words(2 * fields));
      }
      larder.advance(6);
      larder.engine.upkeep();
      assertThat(larder.engine.keyspace().stats().expiredParts()).isBetween(100L, 4_500L);
      larder.settle();
      assertThat(larder.usedBytes()).isEqualTo(empty);
    }
  }

  @Test
  void samplingFindsFieldsToo() {
    try (var larder = new TestEngine()) {
      larder.settings.expireStrategy = ExpireStrategy.SAMPLED;
      larder.run("HSETEX h PX 5 FIELDS 1 a 1");
      larder.advance(200);
      larder.settle();
      assertThat(larder.run("DBSIZE")).isEqualTo(":0");
    }
  }

  @Test
  void anExpiredFieldIsMissingToEveryWrite() {
    try (var larder = new TestEngine()) {
      larder.run("HSETEX h PX 5 FIELDS 5 a 1 b 1 c 1 d 1 e 1");
      larder.advance(6);
      assertThat(larder.run("HSET h a 2")).isEqualTo(":1");
      assertThat(larder.run("HDEL h b")).isEqualTo(":0");
      assertThat(larder.reply("HEXPIRE h 9 FIELDS 1 c").asList().getFirst().asLong()).isEqualTo(-2);
      assertThat(larder.reply("HPERSIST h FIELDS 1 d").asList().getFirst().asLong()).isEqualTo(-2);
    }
  }

  @Test
  void effectsHaveAbsoluteDeadlinesAndOnlyTheFieldsThatChanged() {
    try (var larder = new TestEngine()) {
      long now = larder.clock.millis();
      larder.run("HSETEX h EX 1 FIELDS 2 a 1 b 2");
      larder.run("HPEXPIRE h 5 LT FIELDS 2 x a");
      larder.run("HINCRBYFLOAT h b 0.5");
      larder.run("HGETEX h PERSIST FIELDS 1 b");
      larder.advance(6);
      larder.run("HMGET h a b");
      larder.run("HGETDEL h FIELDS 1 b");
      assertThat(larder.effects())
          .containsExactly(
              "MULTI",
              "SELECT 0",
              "HSET h a 1 b 2",
              "HPEXPIREAT h " + (now + 1000) + " FIELDS 2 a b",
              "EXEC",
              "HPEXPIREAT h " + (now + 5) + " FIELDS 1 a",
              "MULTI",
              "HSET h b 2.5",
              "HPEXPIREAT h " + (now + 1000) + " FIELDS 1 b",
              "EXEC",
              "HPERSIST h FIELDS 1 b",
              "HDEL h a",
              "HDEL h b");
    }
  }

  @ParameterizedTest
  @EnumSource(names = "VOLATILE_.*", mode = EnumSource.Mode.MATCH_ALL)
  void aFieldsDeadlineDoesNotLetItsKeyBeEvicted(EvictionPolicy policy) {
    try (var larder = new TestEngine()) {
      IntStream.range(0, 50).forEach(i -> larder.run("HSETEX h" + i + " EX 9 FIELDS 1 a 1"));
      larder.settings.maxMemoryBytes = larder.usedBytes() + 5_000;
      larder.settings.evictionPolicy = policy;
      larder.engine.settingsChanged();
      IntStream.range(0, 500)
          .forEach(i -> larder.run("SET k" + i + " " + "v".repeat(99) + " EX 99"));
      assertThat(larder.engine.keyspace().stats().evicted()).isGreaterThan(400);
      assertThat(larder.reply("KEYS h*").asList()).hasSize(50);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 2_000})
  void aReplicaPicksOnlyLiveFieldsAndLeavesTheOthersDue(int fields) {
    try (var larder = new TestEngine()) {
      larder.run("HSETEX h PX 5 FIELDS " + fields + " " + words(2 * fields));
      larder.run("HPEXPIRE h 9 FIELDS 2 f0 f2");
      larder.engine.keyspace().setFollowing(true);
      larder.advance(6);
      assertThat(larder.run("HRANDFIELD h")).isIn("\"f0\"", "\"f2\"");
      assertThat(larder.reply("HRANDFIELD h 5").asList())
          .map(Reply::asText)
          .containsExactlyInAnyOrder("f0", "f2");
      assertThat(larder.reply("HRANDFIELD h -50").asList())
          .map(Reply::asText)
          .containsOnly("f0", "f2");
      larder.advance(4);
      assertThat(larder.run("HRANDFIELD h")).isEqualTo("$nil");
      assertThat(larder.reply("HLEN h").asLong()).isEqualTo(fields);

      larder.engine.keyspace().setFollowing(false);
      larder.settle();
      assertThat(larder.run("DBSIZE")).isEqualTo(":0");
    }
  }

  static String words(int count) {
    return IntStream.range(0, count).mapToObj(i -> "f" + i).collect(Collectors.joining(" "));
  }
}
