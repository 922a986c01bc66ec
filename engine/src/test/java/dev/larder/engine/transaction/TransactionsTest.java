package dev.larder.engine.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestEngine;
import dev.larder.engine.settings.EvictionPolicy;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TransactionsTest {
  @AutoClose private final TestEngine larder = new TestEngine();

  @Test
  void effectsFormOneTransaction() {
    List.of("MULTI", "SET a 1", "GET a", "SELECT 1", "INCR b", "EXEC").forEach(larder::run);
    assertThat(larder.effects())
        .containsExactly("MULTI", "SELECT 0", "SET a 1", "SELECT 1", "INCR b", "EXEC");
  }

  @Test
  void evictingAWatchedKeyAborts() {
    List.of("SET a 1", "WATCH a", "MULTI", "PING").forEach(larder::run);
    larder.settings.evictionPolicy = EvictionPolicy.ALLKEYS_RANDOM;
    larder.settings.maxMemoryBytes = larder.usedBytes() - 1;
    larder.connect().run("SET b 1");
    assertThat(larder.run("EXEC")).isEqualTo("*nil");
  }

  @Test
  void aWatchedKeyThatExpiresAbortsEvenWhereItIsOnlyHidden() {
    List.of("SET a 1 PX 100", "WATCH a", "MULTI", "GET a").forEach(larder::run);
    larder.engine.keyspace().setFollowing(true);
    larder.advance(101);
    assertThat(larder.run("EXEC")).isEqualTo("*nil");
  }

  @Test
  void memoryIsCheckedBeforeATransactionAndNotWithinIt() {
    larder.settings.maxMemoryBytes = larder.usedBytes() + 100;
    List.of("MULTI", "SETRANGE a 1000 x", "SET b 1").forEach(larder::run);
    assertThat(larder.run("EXEC")).isEqualTo("*[:1001, +OK]");

    larder.settings.maxMemoryBytes = 0;
    List.of("MULTI", "SET c 1").forEach(larder::run);
    larder.settings.maxMemoryBytes = 1;
    assertThat(larder.run("EXEC"))
        .isEqualTo(
            "-EXECABORT Transaction discarded because of: OOM command not allowed when used memory"
                + " > 'maxmemory'.");

    List.of("MULTI", "DEL a").forEach(larder::run);
    assertThat(larder.run("EXEC")).isEqualTo("*[:1]");
  }
}
