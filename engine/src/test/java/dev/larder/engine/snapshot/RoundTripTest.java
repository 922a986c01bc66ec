package dev.larder.engine.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.engine.Contents;
import dev.larder.engine.RandomWrites;
import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.rdb.RdbException;
import dev.larder.resp.Reply;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoundTripTest {
  @Test
  void everyTypeSurvivesASnapshotAndADump() {
    try (var larder = new TestEngine();
        var client = new TestClient(larder.engine)) {
      Samples.all(700).forEach(larder::run);
      Map<String, String> contents = Contents.of(larder.engine);
      assertLoadsAs(MemorySnapshot.of(larder), contents);

      for (Reply key : client.run("KEYS *").asList()) {
        String payload = client.call(List.of("DUMP", key.asText())).asText();
        String at = "" + Math.max(0, client.call(List.of("PEXPIRETIME", key.asText())).asLong());
        assertThat(client.call(List.of("RESTORE", key.asText(), at, payload, "ABSTTL", "REPLACE")))
            .hasToString("+OK");
      }
      assertThat(Contents.of(larder.engine)).isEqualTo(contents);
    }
  }

  @Test
  void librariesSurviveADump() {
    try (var larder = new TestEngine();
        var client = new TestClient(larder.engine)) {
      String source = "#!lua name=lib\nredis.register_function('f', function() return 7 end)";
      client.call(List.of("FUNCTION", "LOAD", source + " ".repeat(99)));
      String payload = client.run("FUNCTION DUMP").asText();
      client.run("FUNCTION FLUSH");
      assertThat(client.call(List.of("FUNCTION", "RESTORE", payload))).hasToString("+OK");
      assertThat(larder.run("FCALL f 0")).isEqualTo(":7");
      assertThat(larder.effects()).anyMatch(effect -> effect.contains("RESTORE"));
    }
  }

  @Test
  void aForgedCountOfKeysLeavesNoRoomReserved() {
    String padding = "fa0161" + "8000010000" + "00".repeat(1 << 16);
    MemorySnapshot.load(
        file("REDIS0011", "fb817fffffffffffffff00" + "00016b0176" + padding),
        RdbLoader.Mode.LIVE_KEYS,
        larder -> {
          assertThat(larder.run("RANDOMKEY")).isEqualTo("\"k\"");
          assertThat(larder.usedBytes()).isLessThan(5_000);
        });
  }

  @Test
  void onlyAFieldWithADeadlineRaisesTheVersion() {
    try (var larder = new TestEngine()) {
      larder.run("HSETEX k EX 9 FIELDS 1 a 1");
      assertThat(new String(MemorySnapshot.of(larder), ISO_8859_1)).startsWith("REDIS0012");
      larder.run("HPERSIST k FIELDS 1 a");
      assertThat(new String(MemorySnapshot.of(larder), ISO_8859_1)).startsWith("REDIS0011");
    }
  }

  @Test
  void largeValuesGoInSlicesWhileOthersChangeAndTheirWritersWait() {
    try (var larder = new TestEngine()) {
      for (int i = 0; i < 3_000; i += 100) {
        List<String> names =
            IntStream.range(i, i + 100).mapToObj(n -> n + "n".repeat(300)).toList();
        larder.run("RPUSH list " + String.join(" ", names));
        larder.run("SADD set " + String.join(" ", names));
        larder.run("ZADD scores 1 " + String.join(" 2 ", names));
        larder.run("HSETEX hash EX 99 FIELDS 50 " + String.join(" ", names));
        larder.run("XADD stream * " + String.join(" ", names));
      }
      larder.run("SETRANGE text 900000 end");
      larder.run("BF.INSERT bloom CAPACITY 900000 ITEMS a");
      larder.run("DEBUG POPULATE 500");
      var snapshot = new MemorySnapshot(larder.engine);
      larder.engine.keyspace().snapshots().beginIfIdle();

      TestClient waiting = larder.connect();
      assertThat(waiting.send(List.of("LPOP", "list"))).isFalse();
      larder.engine.upkeep();
      assertThat(larder.run("LLEN list")).isEqualTo(":3000");
      List.of("SET key:1 new", "MULTI", "FLUSHDB").forEach(larder::run);
      larder.run("DISCARD");
      // A field that expires cannot wait.
      larder.advance(100_000);
      assertThat(larder.run("HGETALL hash")).isEqualTo("*[]");
      for (int i = 0; !snapshot.ended; i++) {
        larder.run("DEL key:" + i);
        larder.engine.compactor().purge();
        larder.engine.upkeep();
      }
      assertThat(waiting.send(List.of("LPOP", "list"))).isTrue();
      assertThat(snapshot.hasSecondPart()).isTrue();
      assertLoadsAs(snapshot.bytes(), snapshot.atBeginning);
    }
  }

  @Test
  void aSnapshotUnderRandomWritesIsOnePointInTime() {
    try (var larder = new TestEngine()) {
      var writes = new RandomWrites(7, 400);
      larder.run("DEBUG POPULATE 3000 key 2000");
      IntStream.range(0, 2_000).forEach(_ -> larder.run(writes.next().replace("FLUSH", "NO")));
      var snapshot = new MemorySnapshot(larder.engine);
      while (!snapshot.ended) {
        larder.engine.upkeep();
        IntStream.range(0, 50).forEach(_ -> larder.run(writes.next()));
        larder.advance(20);
      }
      assertLoadsAs(snapshot.bytes(), snapshot.atBeginning);
    }
  }

  @Test
  void readsValkeysFieldDeadlinesAndPassesOverAModulesOwnData() {
    String module = "f7" + "81" + "3016e5a289bef804" + "0202" + "050161" + "00";
    String hash = "16016b02" + "01610131" + "ffffffffffffffff" + "01620132" + "0000000000020000";
    MemorySnapshot.load(
        file("VALKEY080", module + hash),
        RdbLoader.Mode.LIVE_KEYS,
        larder ->
            assertThat(larder.run("HPEXPIRETIME k FIELDS 2 a b"))
                .isEqualTo("*[:-1, :2199023255552]"));
  }

  @ParameterizedTest
  @CsvSource({
    "REDIS0013, 63016b0176, type 99 of RDB version 13",
    "VALKEY080, 18016b0176, type 24 of RDB version 80",
    "REDIS0011, 07016b8145e25238df912c0000, module type ReJSON-RL",
    "REDIS0011, 00016b017600016b0176, a key comes twice",
    "REDIS0011, fe20, database 32",
    "REDIS0011, f503616263, library of functions \"abc\"",
    "REDIS0011, 00016b80f0000000, ends early",
    "*2 SELECT, 00, does not start as an RDB"
  })
  void saysWhatItRefuses(String magic, String content, String problem) {
    assertThatThrownBy(
            () -> MemorySnapshot.load(file(magic, content), RdbLoader.Mode.LIVE_KEYS, _ -> {}))
        .isInstanceOf(RdbException.class)
        .hasMessageContaining(problem);
  }

  @Test
  void aCheckNoticesAKeyThatComesTwiceInOneDatabase() {
    String inTwo = "00016b0176" + "fe20" + "00016b0176";
    MemorySnapshot.load(file("REDIS0011", inTwo), RdbLoader.Mode.CHECK, _ -> {});
    byte[] twice = file("REDIS0011", inTwo + "fe00" + "02016b010161");
    assertThatThrownBy(() -> MemorySnapshot.load(twice, RdbLoader.Mode.CHECK, _ -> {}))
        .hasMessageContaining("a key comes twice");
  }

  private static byte[] file(String magic, String hex) {
    HexFormat format = HexFormat.of();
    return format.parseHex(
        format.formatHex(magic.getBytes(ISO_8859_1)) + hex + "ff" + "00".repeat(8));
  }

  private static void assertLoadsAs(byte[] bytes, Map<String, String> contents) {
    MemorySnapshot.load(
        bytes,
        RdbLoader.Mode.ALL_KEYS,
        loaded -> assertThat(Contents.of(loaded.engine)).isEqualTo(contents));
  }

  @Test
  void fieldsKeepTheirDeadlinesIfAReaderFindsThatNoneIsDueAfterAll() {
    try (var larder = new TestEngine()) {
      larder.run(
          IntStream.range(0, 3_000)
              .mapToObj(n -> n + " " + "v".repeat(100))
              .collect(Collectors.joining(" ", "HSETEX h EX 3600 FIELDS 3000 ", "")));
      larder.run("HPEXPIRE h 10 FIELDS 1 7");
      larder.run("HPERSIST h FIELDS 1 7");
      var snapshot = new MemorySnapshot(larder.engine);
      larder.engine.keyspace().snapshots().work();
      larder.advance(11);
      larder.run("HRANDFIELD h");
      larder.settle();
      MemorySnapshot.load(
          snapshot.bytes(),
          RdbLoader.Mode.ALL_KEYS,
          loaded -> assertThat(Contents.of(loaded.engine)).isEqualTo(snapshot.atBeginning));
    }
  }
}
