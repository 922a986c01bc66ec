package dev.larder.engine.insight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.resp.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InsightTest {
  @AutoClose private final TestEngine engine = new TestEngine();
  private final TestClient client = engine.connect();
  private final SplittableRandom random = new SplittableRandom(7);

  @BeforeEach
  void limitMemory() {
    engine.settings.maxMemoryBytes = 1 << 30;
    engine.settings.evictionPolicy = EvictionPolicy.ALLKEYS_LRU;
  }

  @Test
  void healthyTrafficHasNoFinding() {
    for (int second = 0; second < 10; second++) {
      shopForASecond();
      assertThat(findings()).as("in second %d", second).isEmpty();
    }
  }

  @Test
  void namesAMissStormAndItsClientUntilItHasPassed() {
    shopForASecond();
    client.run("CLIENT SETNAME crawler");
    for (int id = 0; id < 2000; id++) {
      client.call(List.of("GET", "shop:user:" + id));
    }
    assertThat(findings()).containsExactly("critical miss-storm shop:user:*");
    assertThat(engine.run("INSIGHT FINDINGS")).contains("100% come from 127.0.0.1 (crawler)");
    pass(RecentUses.WINDOW_MILLIS);
    assertThat(findings()).isEmpty();
  }

  @Test
  void namesAHotKeyAndSaysWhenItIsAboutToExpire() {
    engine.run("SET front:page x EX 600");
    for (int i = 0; i < 1000; i++) {
      engine.run("GET front:page");
    }
    assertThat(findings()).containsExactly("warning hot-key front:page");
    pass(1000);
    engine.run("EXPIRE front:page 20");
    for (int i = 0; i < 10; i++) {
      engine.run("GET front:page");
    }
    assertThat(findings()).containsExactly("critical hot-key-expiring front:page");
    assertThat(report("INSIGHT TRAFFIC", "hotKeys").getFirst().field("millisLeft").asLong())
        .isEqualTo(20_000);
  }

  @Test
  void namesAKeyThatTurnsHotWithinThreeSeconds() {
    engine.run("SET front:page x");
    for (int second = 0; second < 8; second++) {
      shopForASecond();
    }
    for (int second = 0; second < 3; second++) {
      shopForASecond(() -> engine.run("GET front:page"));
    }
    assertThat(findings()).containsExactly("warning hot-key front:page");
  }

  @Test
  void theOnlyKeyOfAQuietServerIsNotHot() {
    engine.run("SET settings x EX 30");
    for (int i = 0; i < 400; i++) {
      engine.run("GET settings");
      pass(20);
    }
    assertThat(findings()).isEmpty();
  }

  @Test
  void sessionsThatAreRenewedAreNoWaveUntilThatStops() {
    for (int i = 0; i < 8000; i++) {
      engine.run("SET session:" + random.nextInt(2000) + " x EX 300");
      if (i % 100 == 0) {
        pass(100);
      }
    }
    assertThat(findings()).isEmpty();
    pass(2000);
    assertThat(findings()).containsExactly("warning expiry-wave session:*");
  }

  @Test
  void aReportIsWorkedOutElsewhereFromWhatWasThereWhenItWasAskedFor() {
    var jobs = new ArrayList<Runnable>();
    engine.engine.insight().workOn(jobs::add);
    engine.run("SET before:1 x");
    TestClient leaver = engine.connect();
    leaver.block("INSIGHT MEMORY");
    client.block("INSIGHT MEMORY");
    leaver.abort();
    engine.run("RENAME before:1 after:1");
    assertThat(engine.run("INSIGHT MEMORY")).as("one too many to wait").contains("after:");
    jobs.forEach(Runnable::run);
    engine.settle();
    assertThat(client.receive())
        .singleElement()
        .asString()
        .contains("before:")
        .doesNotContain("after:");
    assertThat(leaver.receive()).isEmpty();

    client.run("MULTI");
    client.run("INSIGHT MEMORY");
    assertThat(client.run("EXEC").toString()).contains("after:");
  }

  @Test
  void keepsOnlyTheStartOfAClientsName() {
    client.run("CLIENT SETNAME " + "n".repeat(10_000));
    client.run("GET absent");
    Reply missing =
        report("INSIGHT TRAFFIC", "missed").getFirst().field("clients").asList().getFirst();
    assertThat(text(missing, "name")).isEqualTo("n".repeat(128));
  }

  @Test
  void theStepsOfAForecastAddUp() {
    for (int id = 0; id < 3000; id++) {
      engine.run("SET price:" + id + " x EX " + random.nextInt(1, 899));
    }
    List<Reply> steps = report("INSIGHT EXPIRY", "prefixes").getFirst().field("soon").asList();
    assertThat(steps.stream().mapToLong(Reply::asLong).sum()).isEqualTo(3000);
  }

  @Test
  void namesAWaveOfExpiryButNotJitteredLifetimes() {
    for (int id = 0; id < 3000; id++) {
      engine.run("SET calm:" + id + " x PX " + random.nextInt(270_000, 300_000));
      engine.run("SET wave:" + id + " x EX 300");
    }
    assertThat(findings()).containsExactly("warning expiry-wave wave:*");
    Reply wave = report("INSIGHT EXPIRY", "waves").getFirst();
    assertThat(wave.field("keys").asLong()).isCloseTo(3000, within(300L));
    assertThat(wave.field("inMillis").asLong()).isEqualTo(300_000);
  }

  @ParameterizedTest
  @CsvSource({
    "0, ALLKEYS_LRU, advice no-memory-limit maxmemory",
    "10, VOLATILE_LRU, warning nothing-to-evict volatile-lru",
    "1, VOLATILE_TTL, critical nothing-to-evict volatile-ttl",
    "1, NOEVICTION, critical memory-full noeviction"
  })
  void namesALimitThatCannotWork(long timesUsed, EvictionPolicy policy, String finding) {
    engine.run("SET k v");
    engine.settings.maxMemoryBytes = timesUsed * engine.usedBytes();
    engine.settings.evictionPolicy = policy;
    assertThat(findings()).containsExactly(finding);
  }

  @Test
  void findsTheLargestKeyAmongManyAndSharesMemoryOutByPrefix() {
    for (int id = 0; id < 9000; id++) {
      engine.run("SET " + (id % 3 == 0 ? "few:" : "many:") + id + " x");
    }
    engine.run("SETRANGE big:one 1000000 x");
    while (engine.reply("INSIGHT MEMORY").field("pending").asLong() == 1) {
      pass(1);
    }
    assertThat(text(report("INSIGHT MEMORY", "largest").getFirst(), "key")).isEqualTo("big:one");
    List<Reply> prefixes = report("INSIGHT MEMORY", "prefixes");
    assertThat(prefixes).map(row -> text(row, "prefix")).containsExactly("big:", "many:", "few:");
    assertThat(prefixes.get(0).field("keys").asLong()).isEqualTo(1);
    assertThat(prefixes.get(1).field("keys").asLong()).isCloseTo(6000, within(400L));
  }

  @Test
  void showsAUserOnlyTheKeysThatItMayRead() {
    engine.run("ACL SETUSER ops on nopass +@all ~open:* %W~secret:* (+set ~secret:*)");
    String tooLong = "open:" + "x".repeat(600);
    for (String key : List.of("open:a", "secret:a", tooLong)) {
      engine.run("SET " + key + " v EX 10");
      for (int i = 0; i < 300; i++) {
        engine.run("GET " + key);
        engine.run("GET " + key + "-missing");
      }
      pass(1000);
    }
    client.run("AUTH ops any");
    for (String request :
        List.of(
            "INSIGHT TRAFFIC",
            "INSIGHT MEMORY",
            "INSIGHT EXPIRY",
            "INSIGHT FINDINGS",
            "INSIGHT KEYS 0 MATCH *")) {
      assertThat(engine.run(request)).as(request).contains("secret:");
      assertThat(client.run(request).toString())
          .as(request)
          .contains("open:")
          .doesNotContain("secret", "xxx");
    }
  }

  @Test
  void samplesNothingWhileSwitchedOff() {
    engine.settings.insightSampling = false;
    pass(1);
    shopForASecond();
    assertThat(report("INSIGHT TRAFFIC", "missed")).isEmpty();
    assertThat(engine.reply("INSIGHT CURVES").field("curves").field("reads").asLong()).isZero();
    engine.settings.insightSampling = true;
    pass(1);
    shopForASecond();
    assertThat(report("INSIGHT TRAFFIC", "missed")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          user:1:cart user:2:cart          | user:
          shop:item:1 shop:cart:2 shop:top | shop: shop:cart: shop:item:
          products::1 products::2          | products::
          key1 key22 plain                 | key ''
          v2:page:1 v2:page:2              | v2:page:
          """)
  void groupsKeysByTheirKind(String keys, String prefixes) {
    assertThat(Prefixes.group(List.of(keys.split(" ", -1)), name -> name).keySet())
        .containsExactlyInAnyOrder(prefixes.replace("'", "").split(" ", -1));
  }

  /// A skewed load that stores what it misses, with jittered lifetimes.
  private void shopForASecond() {
    shopForASecond(() -> {});
  }

  /// @param trouble runs with every other read
  private void shopForASecond(Runnable trouble) {
    for (int i = 0; i < 1500; i++) {
      if (i % 2 == 0) {
        trouble.run();
      }
      String key = "shop:item:" + (int) Math.pow(3000, random.nextDouble());
      if (engine.reply("GET " + key).isNull()) {
        engine.run("SET " + key + " x EX " + random.nextInt(300, 600));
      }
    }
    pass(1000);
  }

  private void pass(long millis) {
    engine.advance(millis);
    engine.settle();
  }

  private List<String> findings() {
    return report("INSIGHT FINDINGS", "findings").stream()
        .map(
            each -> text(each, "severity") + " " + text(each, "kind") + " " + text(each, "subject"))
        .toList();
  }

  private List<Reply> report(String request, String name) {
    return engine.reply(request).field(name).asList();
  }

  private static String text(Reply map, String name) {
    return map.field(name).asText();
  }
}
