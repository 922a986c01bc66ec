package dev.larder.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.resp.RespClient;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;

@EmbeddedLarder(settings = "maxmemory 16mb")
class EmbeddedLarderTest {
  private final TestLarder larder;
  private final RespClient client;

  EmbeddedLarderTest(TestLarder larder) {
    this.larder = larder;
    client = new RespClient(larder.port());
  }

  @AfterEach
  void disconnect() {
    client.close();
  }

  @RepeatedTest(2)
  void eachTestStartsAfresh() {
    assertThat(client.run("DBSIZE").asLong()).isZero();
    assertThat(client.run("CONFIG GET maxmemory").toString()).contains("16777216");
    assertThat(client.run("INFO commandstats").asText()).doesNotContain("cmdstat_set");
    assertThat(larder.clock().instant()).isBeforeOrEqualTo(Instant.now().plusSeconds(60));

    for (String line :
        List.of("SET k v", "CONFIG SET maxmemory 1gb requirepass x", "CLIENT PAUSE 999999999")) {
      assertThat(client.run(line).asText()).isEqualTo("OK");
    }
    larder.advance(Duration.ofDays(1));
  }

  @Test
  void theClockRunsByItself() {
    assertThat(client.run("BLPOP nothing 0.01").isNull()).isTrue();
  }

  @Test
  void advancingTheClockExpiresKeys() {
    client.run("SET short v EX 3600");
    client.run("SET long v EX 7200");
    larder.advance(Duration.ofMinutes(61));
    assertThat(client.run("DBSIZE").asLong()).isEqualTo(1);
    assertThat(client.run("TTL long").asLong()).isBetween(3400L, 3540L);
  }

  @Test
  void droppingConnectionsKeepsTheData() {
    client.run("SET k v");
    larder.dropConnections();
    assertThatThrownBy(() -> client.run("PING")).isInstanceOf(UncheckedIOException.class);
    try (var again = new RespClient(larder.port())) {
      assertThat(again.run("GET k").asText()).isEqualTo("v");
    }
  }

  @RepeatedTest(2)
  void anOutageEndsWithARestartOrWithTheTest() {
    client.run("SET k v");
    larder.restart();
    try (var again = new RespClient(larder.port())) {
      assertThat(again.run("GET k").isNull()).isTrue();
    }
    larder.stop();
    assertThatThrownBy(larder::server).hasMessageContaining("stopped");
  }

  @RepeatedTest(2)
  void aServerThatATestShutsDownIsBackForTheNext() {
    assertThat(client.run("PING").asText()).isEqualTo("PONG");
    assertThatThrownBy(() -> client.run("SHUTDOWN")).isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void aBadSettingIsNamed() {
    assertThatThrownBy(() -> TestLarder.start("hz 10", "maxmemroy 1mb"))
        .hasMessageContainingAll("line 2", "maxmemory");
  }

  @Nested
  class Within {
    @Test
    void sharesTheServer(TestLarder inner) {
      assertThat(inner).isSameAs(larder);
    }
  }

  @Nested
  @EmbeddedLarder(reset = false)
  class WithoutReset {
    @RepeatedTest(2)
    void keepsTheData(TestLarder own, RepetitionInfo repetition) {
      try (var counter = new RespClient(own.port())) {
        assertThat(counter.run("INCR n").asLong()).isEqualTo(repetition.getCurrentRepetition());
      }
    }
  }
}
