package dev.larder.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.settings.EngineSettings;
import dev.larder.lua.Interpreter;
import dev.larder.store.Hasher;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The limits of docs/limits.md that no family's cases reach, from both sides.
class LimitsTest {
  @AutoClose private final TestEngine larder = new TestEngine();

  @ParameterizedTest
  @CsvSource({"SADD k %s, SRANDMEMBER", "HSET k %s v, HRANDFIELD", "ZADD k 1 %s, ZRANDMEMBER"})
  void repeatedPicksStopAtTheLongestString(String add, String pick) {
    larder.settings.longestBulkBytes = 1 << 20;
    larder.run(add.formatted("x".repeat(1000)));
    assertThat(larder.reply(pick + " k -1000").asList()).hasSize(1000);
    for (String count : List.of("-1100", "-1000000000000")) {
      assertThat(larder.run(pick + " k " + count)).endsWith("longer than proto-max-bulk-len");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          local t = 1 for i = 1, n do t = {t} end return t                             | 1000 | reached lua stack limit
          cmsgpack.unpack(('\\145'):rep(n) .. '\\1')                                   | 1000 | too many nested
          cmsgpack.unpack(('\\1'):rep(n * 7000))                                       | 1    | too many return values
          cjson.decode(('['):rep(n) .. (']'):rep(n))                                   | 1000 | too many nested
          cjson.decode_max_depth(1e6) cjson.decode(('['):rep(n) .. (']'):rep(n))       | 2000 | too many nested
          local t = 1 for i = 1, n do t = {t} end cjson.encode(t)                      | 1000 | excessive nesting
          (''):find(('a?'):rep(n))                                                     | 1999 | pattern too complex
          """)
  void scriptsNestSoFar(String script, int most, String refusal) throws InterruptedException {
    var replies = new String[2];
    Runnable both =
        () -> {
          replies[0] = eval("local n = " + most + "; " + script);
          replies[1] = eval("local n = " + (most + 1) + "; " + script);
        };
    Thread.ofPlatform().stackSize(Interpreter.THREAD_STACK_BYTES).start(both).join();
    assertThat(replies[0]).doesNotContain("ERR");
    assertThat(replies[1]).contains(refusal);
  }

  private String eval(String script) {
    TestClient client = larder.connect();
    client.send(List.of("EVAL", script, "0"));
    return new String(client.replies().toArray(), ISO_8859_1);
  }

  @Test
  void aLibrarysBodyGetsHalfASecond() {
    var ticks = new AtomicLong();
    var random = new SplittableRandom(1);
    LongSupplier nanoTime = () -> ticks.addAndGet(10_000_000);
    var environment =
        new Environment(larder.clock, nanoTime, random, new Hasher(random), larder.faults::add);
    try (var engine = new Engine(new EngineSettings(), environment);
        var client = new TestClient(engine)) {
      assertThat(
              client.call(List.of("FUNCTION", "LOAD", "#!lua name=a\nwhile true do end")).asText())
          .endsWith("FUNCTION LOAD timeout");
      assertThat(ticks.get()).isBetween(500_000_000L, 700_000_000L);
    }
  }
}
