package dev.larder.engine.insight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.larder.engine.Engine;
import dev.larder.engine.Environment;
import dev.larder.engine.LocalClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.keyspace.KeyspaceStats;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.resp.Reply;
import java.time.Instant;
import java.time.InstantSource;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/// Estimates beside real runs, on a trace long enough for only some of its keys to be sampled.
class CurvesTest {
  private static final long LIMIT = 256 << 10;

  @Test
  void predictsAnotherSizeAndPolicyAndAdvisesThem() {
    Reply curves;
    try (Engine engine = run(LIMIT, EvictionPolicy.ALLKEYS_LRU);
        var client = new LocalClient(engine, "test:0")) {
      curves = client.call("INSIGHT", "CURVES").field("curves");
      assertThat(client.call("INSIGHT", "FINDINGS").field("findings").asList())
          .map(finding -> finding.field("subject").asText())
          .containsExactly("loop:*", "allkeys-adaptive", "512kb");
      client.call("FLUSHALL");
      assertThat(client.call("INSIGHT", "CURVES").field("curves").field("reads").asLong()).isZero();
    }
    assertThat(curves.field("sampledKeys").asLong()).isLessThan(2000);
    assertPredicts(curves, LIMIT, EvictionPolicy.ALLKEYS_ADAPTIVE);
    assertPredicts(curves, 2 * LIMIT, EvictionPolicy.ALLKEYS_LRU);
  }

  @Test
  void measuresCollectionsBetweenCommands() {
    try (var engine = new TestEngine()) {
      for (int i = 0; i < 1200; i++) {
        String key = "list:" + i % 40;
        if (engine.reply("LLEN " + key).asLong() == 0) {
          engine.run("RPUSH " + key + " " + "x".repeat(20_000));
        }
        engine.settle();
      }
      Reply curves = engine.reply("INSIGHT CURVES").field("curves");
      long used = engine.usedBytes();
      assertThat(estimate(curves, used / 2, EvictionPolicy.ALLKEYS_LRU)).isZero();
      assertThat(estimate(curves, used * 2, EvictionPolicy.ALLKEYS_LRU))
          .isCloseTo(29.0 / 30, within(0.001));
    }
  }

  private static void assertPredicts(Reply curves, long bytes, EvictionPolicy policy) {
    try (Engine engine = run(bytes, policy)) {
      KeyspaceStats stats = engine.keyspace().stats();
      double real = (double) stats.hits() / (double) (stats.hits() + stats.misses());
      assertThat(estimate(curves, bytes, policy)).isCloseTo(real, within(0.03));
    }
  }

  private static double estimate(Reply curves, long bytes, EvictionPolicy policy) {
    int place = curves.field("sizes").asList().stream().map(Reply::asLong).toList().indexOf(bytes);
    Reply curve =
        curves.field("policies").asList().stream()
            .filter(each -> each.field("policy").asText().equals(policy.label()))
            .findFirst()
            .orElseThrow();
    return Double.parseDouble(curve.field("hitRatios").asList().get(place).asText());
  }

  /// Half of the requests are skewed, and half go round a loop that does not fit.
  private static Engine run(long bytes, EvictionPolicy policy) {
    var settings = new EngineSettings();
    settings.maxMemoryBytes = bytes;
    settings.evictionPolicy = policy;
    var engine = new Engine(settings, Environment.seeded(InstantSource.fixed(Instant.EPOCH), 3));
    var random = new SplittableRandom(5);
    try (var client = new LocalClient(engine, "test:0")) {
      for (int i = 0; i < 20_000; i++) {
        String key =
            i % 2 == 0 ? "loop:" + i % 1200 : "key:" + (int) Math.pow(5000, random.nextDouble());
        if (client.call("GET", key).isNull()) {
          client.call("SET", key, "x".repeat(300));
        }
      }
    }
    return engine;
  }
}
