package dev.larder.engine.info;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestEngine;
import dev.larder.engine.settings.EvictionPolicy;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class InfoTest {
  private final TestEngine larder = new TestEngine();

  @AfterEach
  void close() {
    larder.close();
  }

  @Test
  void sectionsComeInRedissOrder() {
    assertThat(titles("INFO"))
        .isEqualTo(
            "Server Clients Memory Persistence Stats Replication CPU Modules Errorstats Cluster"
                + " Keyspace");
    assertThat(titles("INFO default")).isEqualTo(titles("INFO"));
    assertThat(titles("INFO all")).contains("Modules Commandstats Errorstats Latencystats Cluster");
    assertThat(titles("INFO keyspace CPU")).isEqualTo("CPU Keyspace");
  }

  @Test
  void anAddedFieldTakesRedissPlaceOrElseComesLast() {
    larder
        .engine
        .info()
        .add(
            InfoSection.CLIENTS,
            fields -> {
              fields.put("novel", "two\r\nlines");
              fields.put("maxclients", 7);
            });
    assertThat(larder.reply("INFO clients").asText())
        .contains("connected_clients:1\r\nmaxclients:7\r\n")
        .endsWith("novel:two  lines\r\n");
  }

  @Test
  void figuresFollowTheKeys() {
    List.of("SET a 1 PX 100", "SET b 1 PX 1000", "SET c 1", "GET c", "GET d").forEach(larder::run);
    larder.advance(141);
    larder.settle();
    assertThat(InfoText.of(larder, "all"))
        .containsEntry("db0", "keys=2,expires=1,avg_ttl=859,subexpiry=0")
        .containsEntry("keyspace_hits", "1")
        .containsEntry("keyspace_misses", "1")
        .containsEntry("expired_keys", "1")
        .containsEntry("expired_lag_max_ms", "40")
        .containsEntry("total_commands_processed", "5")
        .containsEntry("used_memory", Long.toString(larder.usedBytes()));
  }

  @Test
  void theRateOfCommandsFollowsTheLastSeconds() {
    for (int tick = 0; tick < 20; tick++) {
      IntStream.range(0, 5).forEach(_ -> larder.run("PING"));
      larder.advance(100);
      larder.settle();
    }
    assertThat(InfoText.of(larder, "stats")).containsEntry("instantaneous_ops_per_sec", "50");
    larder.engine.stats().reset();
    larder.advance(100);
    larder.settle();
    assertThat(InfoText.of(larder, "stats")).containsEntry("instantaneous_ops_per_sec", "0");
  }

  @Test
  void sizesAreSpelledAsRedisSpellsThem() {
    assertThat(Stream.of(0L, 1023L, 1024L, 771_176L, 25_282_600_960L).map(Fields::human))
        .containsExactly("0B", "1023B", "1.00K", "753.10K", "23.55G");
  }

  @Test
  void objectTellsOfUseWithoutBeingOne() {
    larder.run("SET a 1");
    larder.advance(10_000);
    assertThat(larder.run("OBJECT IDLETIME a")).isEqualTo(":10");
    larder.run("CLIENT NO-TOUCH ON");
    larder.run("GET a");
    assertThat(larder.run("OBJECT IDLETIME a")).isEqualTo(":10");
    larder.run("CLIENT NO-TOUCH OFF");
    larder.settings.evictionPolicy = EvictionPolicy.ALLKEYS_LFU;
    larder.settings.lfuLogFactor = 0;
    larder.run("SET b 1");
    long before = larder.reply("OBJECT FREQ b").asLong();
    larder.run("GET b");
    assertThat(larder.reply("OBJECT FREQ b").asLong()).isEqualTo(before + 1);
  }

  @Test
  void memoryUsageIsWhatRemovingTheKeyFrees() {
    larder.run("SET other 1");
    larder.run("SETRANGE a 5000 x");
    long before = larder.usedBytes();
    long usage = larder.reply("MEMORY USAGE a").asLong();
    assertThat(larder.run("MEMORY STATS"))
        .contains("\"total.allocated\", :" + before, "\"keys.count\", :2");
    larder.run("DEL a");
    assertThat(usage).isEqualTo(before - larder.usedBytes());
  }

  @Test
  void anExpiredKeyHasNoMemoryUsage() {
    larder.run("SET a 1 PX 1");
    larder.advance(2);
    assertThat(larder.run("MEMORY USAGE a")).isEqualTo("$nil");
  }

  private String titles(String request) {
    return larder
        .reply(request)
        .asText()
        .lines()
        .filter(line -> line.startsWith("# "))
        .map(line -> line.substring(2))
        .collect(Collectors.joining(" "));
  }
}
