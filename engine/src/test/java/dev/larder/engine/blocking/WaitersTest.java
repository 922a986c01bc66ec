package dev.larder.engine.blocking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.command.Command;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WaitersTest {
  @AutoClose private final TestEngine larder = new TestEngine();
  private final TestClient first = larder.connect();
  private final TestClient second = larder.connect();

  @Test
  void areServedInTheOrderThatTheyCame() {
    second.block("BLPOP other q 0");
    first.block("BRPOP q 0");
    assertThat(larder.run("RPUSH q a")).isEqualTo(":1");
    assertThat(second.receive()).hasToString("[*[\"q\", \"a\"]]");
    assertThat(first.receive()).isEmpty();
    second.block("BLPOP q 0");
    larder.run("RPUSH q b c d");
    assertThat(first.receive()).hasToString("[*[\"q\", \"d\"]]");
    assertThat(second.receive()).hasToString("[*[\"q\", \"b\"]]");
    assertThat(larder.engine.waiters().keyCount()).isZero();
  }

  @Test
  void anElementThatOneMovesWakesTheNext() {
    first.block("BLPOP b 0");
    second.block("BRPOPLPUSH a b 0");
    larder.run("LPUSH a x");
    assertThat(second.receive()).hasToString("[\"x\"]");
    assertThat(first.receive()).hasToString("[*[\"b\", \"x\"]]");
    assertThat(larder.run("DBSIZE")).isEqualTo(":0");
  }

  @Test
  void aMoveToAnotherTypeFailsAndLeavesTheElementToTheNext() {
    larder.run("SET b string");
    first.block("BRPOPLPUSH a b 0");
    second.block("BLPOP a 0");
    larder.run("LPUSH a x");
    assertThat(first.receive().getFirst().asText()).startsWith("WRONGTYPE");
    assertThat(second.receive()).hasToString("[*[\"a\", \"x\"]]");
  }

  @Test
  void seeOnlyTheOutcomeOfATransaction() {
    first.block("BLPOP q 0");
    List.of("MULTI", "RPUSH q a", "DEL q", "SET q string", "EXEC").forEach(larder::run);
    assertThat(first.receive()).isEmpty();
    List.of("MULTI", "DEL q", "RPUSH q a", "LPUSH q b", "EXEC").forEach(larder::run);
    assertThat(first.receive()).hasToString("[*[\"q\", \"b\"]]");
  }

  @Test
  void areNotGivenWhatExpiredDuringASlowTransaction() {
    larder
        .engine
        .commands()
        .add(
            "server",
            List.of(
                Command.named("DAWDLE")
                    .since("1.0.0")
                    .complexity("O(1)")
                    .summary("Takes time.")
                    .handler(
                        call -> {
                          larder.advance(200);
                          call.reply().ok();
                        })));
    first.block("BLPOP q 0");
    List.of("MULTI", "RPUSH q a", "PEXPIRE q 100", "DAWDLE", "LLEN q").forEach(larder::run);
    assertThat(larder.run("EXEC")).isEqualTo("*[:1, :1, +OK, :1]");
    assertThat(first.receive()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"MOVE q 0", "COPY q q DB 0", "SWAPDB 0 1"})
  void areWokenByAListThatArrivesWhole(String command) {
    first.block("BLMPOP 0 1 q LEFT COUNT 5");
    List.of("SELECT 1", "RPUSH q a b").forEach(larder::run);
    assertThat(first.receive()).isEmpty();
    larder.run(command);
    assertThat(first.receive()).hasToString("[*[\"q\", *[\"a\", \"b\"]]]");
  }

  @Test
  void waitThroughTheirTimeOutAndRunNothingMeanwhile() {
    first.block("BLPOP q 0.05");
    assertThat(first.send(List.of("PING"))).isFalse();
    larder.advance(50);
    assertThat(larder.engine.upkeep()).isEqualTo(1);
    assertThat(first.receive()).isEmpty();
    larder.advance(1);
    larder.settle();
    assertThat(first.receive()).hasToString("[*nil]");
    larder.run("RPUSH q a");
    assertThat(first.run("LLEN q")).hasToString(":1");
  }

  @Test
  void onlyAGroupsReaderIsWokenByARemoval() {
    larder.run("XGROUP CREATE s g $ MKSTREAM");
    first.block("BLPOP q 0");
    second.block("XREADGROUP GROUP g c BLOCK 0 STREAMS s s > >");
    assertThat(larder.reply("INFO clients").asText())
        .contains("total_blocking_keys:2", "total_blocking_keys_on_nokey:1");
    larder.run("DEL s");
    assertThat(second.receive().getFirst().asText()).startsWith("NOGROUP");
    assertThat(larder.reply("INFO clients").asText()).contains("total_blocking_keys_on_nokey:0");
  }

  @Test
  void oneThatHasLeftTakesNothing() {
    first.block("BLPOP q q 0");
    first.session.kill();
    larder.run("RPUSH q a");
    assertThat(larder.run("LLEN q")).isEqualTo(":1");
    assertThat(larder.engine.sessions().suspensions().size()).isZero();
  }
}
