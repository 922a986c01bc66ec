package dev.larder.engine.keyspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.RandomWrites;
import dev.larder.engine.TestEngine;
import dev.larder.engine.settings.EvictionPolicy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EffectsTest {
  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void anyHistoryOfWritesExpiriesAndEvictionsReplays(long seed) {
    try (var larder = new TestEngine(seed)) {
      larder.settings.maxMemoryBytes = 25_000;
      larder.settings.evictionPolicy = EvictionPolicy.ALLKEYS_LFU;
      var writes = new RandomWrites(seed, 300);
      for (int i = 0; i < 5_000; i++) {
        larder.run(writes.next());
        larder.advance(i % 3 / 2);
        if (i % 200 == 0) {
          larder.settle();
        }
      }
      assertThat(larder.engine.keyspace().stats().expired()).isPositive();
      assertThat(larder.engine.keyspace().stats().evicted()).isPositive();
    }
  }

  @Test
  void deadlinesAreAbsoluteAndSeveralChangesAreOneTransaction() {
    try (var larder = new TestEngine()) {
      long now = larder.clock.millis();
      larder.run("SET a 1 EX 1");
      larder.run("SET a 2 NX");
      larder.run("PEXPIRE a 5");
      larder.advance(6);
      larder.run("INCR a");
      larder.run("EXPIRE a 0");
      assertThat(larder.effects())
          .containsExactly(
              "SELECT 0",
              "SET a 1 PXAT " + (now + 1000),
              "PEXPIREAT a " + (now + 5),
              "MULTI",
              "DEL a",
              "INCR a",
              "EXEC",
              "DEL a");
    }
  }

  @Test
  void listenersHearOfEachChangeOnce() {
    try (var larder = new TestEngine()) {
      var heard = new ArrayList<String>();
      larder
          .engine
          .keyspace()
          .listen(
              new KeyspaceListener() {
                @Override
                public void changed(int database, Key key, Event event) {
                  heard.add(event.name() + " " + key);
                }

                @Override
                public void replaced(int database) {
                  heard.add("all of " + database);
                }
              });
      List.of("SET a 1 PX 1", "SET b 1", "DEL c", "RENAME b c").forEach(larder::run);
      larder.advance(2);
      List.of("GET a", "GET a", "FLUSHALL").forEach(larder::run);
      assertThat(heard)
          .containsExactly(
              "set a", "set b", "rename_from b", "rename_to c", "expired a", "all of 0");
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2})
  void theStreamStaysTrueWhenTheSystemRefusesMemory(long seed) {
    try (var larder = new TestEngine(seed)) {
      var writes = new RandomWrites(seed, 200);
      int refusals = 0;
      for (int i = 0; i < 4_000; i++) {
        larder
            .engine
            .keyspace()
            .allocator()
            .refuseBeyond(larder.usedBytes() + (i % 2 == 0 ? i % 100 : 10_000));
        refusals += larder.run(writes.next()).startsWith("-OOM") ? 1 : 0;
      }
      assertThat(refusals).isPositive();
    }
  }
}
