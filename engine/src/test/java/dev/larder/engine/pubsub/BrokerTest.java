package dev.larder.engine.pubsub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.engine.settings.EventClasses;
import dev.larder.engine.settings.EvictionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BrokerTest {
  private final TestEngine engine = new TestEngine();

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void theOthersStaySubscribedWhoeverLeaves() {
    var clients = new ArrayList<>(Stream.generate(engine::connect).limit(20).toList());
    clients.forEach(client -> client.run("SUBSCRIBE news"));
    var random = new SplittableRandom(3);
    while (!clients.isEmpty()) {
      clients.remove(random.nextInt(clients.size())).abort();
      assertThat(engine.reply("PUBLISH news hi").asLong()).isEqualTo(clients.size());
      clients.forEach(client -> assertThat(client.receive()).hasSize(1));
    }
    assertThat(engine.run("PUBSUB CHANNELS")).isEqualTo("*[]");
  }

  @Test
  void aPauseOfWritesHoldsPublishers() {
    engine.run("CLIENT PAUSE 100 WRITE");
    TestClient client = engine.connect();
    assertThat(client.send(List.of("PUBLISH", "news", "hi"))).isFalse();
    assertThat(engine.connect().send(List.of("SUBSCRIBE", "news"))).isTrue();
    engine.advance(101);
    assertThat(client.run("PUBLISH news hi")).hasToString(":1");
  }

  @Test
  void evictionIsAnnounced() {
    engine.settings.notifiedEvents = EventClasses.parse("Ke").orElseThrow();
    TestClient subscriber = engine.connect();
    subscriber.run("SUBSCRIBE __keyspace@0__:a");
    engine.run("SET a 1");
    engine.settings.evictionPolicy = EvictionPolicy.ALLKEYS_RANDOM;
    engine.settings.maxMemoryBytes = 1;
    engine.engine.settingsChanged();
    engine.run("SET b 1");
    assertThat(subscriber.receive())
        .hasToString("[*[\"message\", \"__keyspace@0__:a\", \"evicted\"]]");
  }
}
