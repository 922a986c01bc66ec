package dev.larder.engine.stats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestEngine;
import dev.larder.engine.command.Arg;
import dev.larder.engine.command.Command;
import dev.larder.engine.command.LongArg;
import dev.larder.engine.info.InfoText;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandStatsTest {
  private static final LongArg MILLIS = Arg.integer("millis");

  private final TestEngine larder = new TestEngine();

  @BeforeEach
  void addCommandsThatTakeTime() {
    larder
        .engine
        .commands()
        .add("server", List.of(taking("BRIEF", "O(1)"), taking("LONG", "O(N)")));
  }

  @AfterEach
  void close() {
    larder.close();
  }

  @Test
  void refusalsAndFailuresAreToldApart() {
    List.of("SET a x", "INCR a", "INCR", "LPUSH a x", "NOTHING", "MULTI", "INCR b", "EXEC")
        .forEach(larder::run);
    assertThat(InfoText.of(larder, "all"))
        .containsEntry(
            "cmdstat_incr", "calls=2,usec=0,usec_per_call=0.00,rejected_calls=1,failed_calls=1")
        .containsEntry("errorstat_ERR", "count=3")
        .containsEntry("errorstat_WRONGTYPE", "count=1")
        .containsEntry("total_error_replies", "4");
    larder.engine.stats().reset();
    assertThat(InfoText.of(larder, "commandstats errorstats latencystats")).isEmpty();
  }

  @Test
  void errorCodesAreBounded() {
    IntStream.range(0, 500).forEach(n -> larder.engine.stats().countError("E:" + n + " oops"));
    assertThat(InfoText.of(larder, "errorstats")).hasSize(128).containsKey("errorstat_E_0");
  }

  @Test
  void samplesStandForTheCallsThatAreNotTimed() {
    for (int i = 0; i < 20_000; i++) {
      larder.run(i % 4 == 0 ? "BRIEF 5" : "BRIEF 1");
    }
    String[] fields = InfoText.of(larder, "commandstats").get("cmdstat_brief").split("[=,]", -1);
    assertThat(fields[1]).isEqualTo("20000");
    assertThat(Double.parseDouble(fields[5])).as("the mean").isBetween(1950.0, 2050.0);
    assertThat(larder.run("LATENCY HISTOGRAM brief"))
        .contains("\"calls\", :20000")
        .endsWith(":8388, :20000]]]");
  }

  @Test
  void percentilesAreRightToThreePercent() {
    IntStream.rangeClosed(1, 100).forEach(millis -> larder.run("LONG " + millis));
    larder.settings.latencyPercentiles = List.of("0", "50", "100");
    String[] fields =
        InfoText.of(larder, "latencystats").get("latency_percentiles_usec_long").split("[=,]", -1);
    assertThat(Double.parseDouble(fields[1])).isBetween(1000.0, 1032.0);
    assertThat(Double.parseDouble(fields[3])).isBetween(50_000.0, 51_600.0);
    assertThat(Double.parseDouble(fields[5])).isBetween(100_000.0, 103_200.0);
  }

  @Test
  void stallsKeepTheLongestOfEachSecond() {
    larder.settings.latencyThresholdMillis = 100;
    List.of("LONG 99", "LONG 300", "LONG 200", "LONG 500", "LONG 1000", "LONG 1", "LONG 100")
        .forEach(larder::run);
    assertThat(larder.run("LATENCY HISTORY command"))
        .isEqualTo("*[*[:1893456000, :300], *[:1893456001, :500], *[:1893456002, :1000]]");
    assertThat(larder.run("LATENCY LATEST"))
        .isEqualTo("*[*[\"command\", :1893456002, :1000, :1000]]");
    assertThat(larder.reply("LATENCY GRAPH command").asText())
        .isEqualTo(
            "command - high 1000 ms, low 300 ms (all time high 1000 ms)\n  #\n  #\n###\n###\n");
    assertThat(larder.run("LATENCY RESET")).isEqualTo(":1");
  }

  @Test
  void theSlowLogKeepsTheNewestSlowCommands() {
    larder.settings.slowLogLength = 2;
    List.of("CLIENT SETNAME me", "LONG 10", "LONG 11", "LONG 9", "LONG 12").forEach(larder::run);
    assertThat(larder.run("SLOWLOG LEN")).isEqualTo(":2");
    assertThat(larder.run("SLOWLOG GET 1"))
        .isEqualTo(
            "*[*[:2, :1893456000, :12000, *[\"LONG\", \"12\"], \"127.0.0.1:50001\", \"me\"]]");
  }

  @ParameterizedTest
  @CsvSource({
    "SETBIT s 0 1, SETBIT s 8000000 1",
    "BITFIELD s SET u8 0 1, BITFIELD s SET u8 8000000 1",
    "SETRANGE s 0 x, SETRANGE s 1000000 x",
    "APPEND short x, APPEND long x"
  })
  void aBriefCommandThatGrowsALongStringIsTimed(String usual, String growing) {
    larder.run("SETRANGE long 1000000 x");
    IntStream.range(0, 1010).forEach(_ -> larder.run(usual));
    larder.engine.keyspace().effects().subscribe((_, _) -> larder.advance(20));
    larder.run(growing);
    assertThat(larder.run("SLOWLOG LEN")).isEqualTo(":1");
  }

  @Test
  void aBlockedCommandIsCountedOnceAndLoggedWhenItEnds() {
    larder.settings.slowLogMicros = 0;
    larder.connect().block("BLPOP l 0");
    assertThat(larder.run("SLOWLOG GET")).doesNotContain("BLPOP");
    larder.run("LPUSH l x");
    assertThat(larder.run("SLOWLOG GET")).containsOnlyOnce("BLPOP");
    assertThat(InfoText.of(larder, "commandstats").get("cmdstat_blpop")).startsWith("calls=1,");
  }

  private Command taking(String name, String complexity) {
    return Command.named(name)
        .args(MILLIS)
        .since("1.0.0")
        .complexity(complexity)
        .summary("Moves the clock.")
        .handler(
            call -> {
              larder.advance(call.get(MILLIS));
              call.reply().ok();
            });
  }
}
