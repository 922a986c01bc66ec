package dev.larder.engine.keyspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.settings.EvictionPolicy;
import java.util.BitSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// A key that looks expired stays, as long as the rest of a stream of effects may rely on it.
class ReliedOnKeysTest {
  private final TestEngine larder = new TestEngine();
  private final Keyspace keyspace = larder.engine.keyspace();
  private final TestClient stream = larder.connect();

  @BeforeEach
  void replayADeadlineThatIsLongPast() {
    stream.session.replaying = true;
    stream.run("RPUSH k " + "v".repeat(10_000));
    stream.run("PEXPIREAT k 1");
  }

  @AfterEach
  void theStreamStillFindsTheKey() {
    try (larder) {
      assertThat(stream.run("PERSIST k").asLong()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"NOEVICTION", "ALLKEYS_LRU"})
  void aClientMakesNoRoomDuringALoad(EvictionPolicy policy) {
    larder.engine.loading().set(true);
    larder.settings.evictionPolicy = policy;
    larder.settings.maxMemoryBytes = 1;
    assertThat(larder.run("INFO persistence")).contains("loading");
    assertThat(larder.run("SET other 1")).startsWith("-LOADING");
  }

  @Test
  void noKeysAreMadeUpDuringALoad() {
    larder.engine.loading().set(true);
    assertThat(larder.run("DEBUG POPULATE 1")).startsWith("-LOADING");
  }

  @Test
  void aClientMayWatchItDuringALoad() {
    larder.engine.loading().set(true);
    assertThat(larder.run("WATCH k")).isEqualTo("+OK");
  }

  @Test
  void aCompactionPassesItDuringALoad() {
    larder.engine.loading().set(true);
    assertThat(new Relocation(keyspace).advance(100)).isFalse();
  }

  @Test
  void aCompactionPassesItWhileItsSlotArrives() {
    var arriving = new BitSet();
    arriving.set(Slots.of("k"));
    keyspace.foreignKeys().setArriving(arriving);
    assertThat(new Relocation(keyspace).advance(100)).isFalse();
  }
}
