package dev.larder.engine.tracking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestClient;
import dev.larder.engine.TestEngine;
import dev.larder.resp.Reply;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TrackingTest {
  private final TestEngine engine = new TestEngine();

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void cachesThatObeyInvalidationsAreNeverStale() {
    engine.settings.mostTrackedKeys = 40;
    var random = new SplittableRandom(7);
    var caches = new LinkedHashMap<TestClient, Map<String, String>>();
    Stream.of("", "", "", "", "", "BCAST", "BCAST PREFIX k", "OPTOUT")
        .forEach(options -> caches.put(tracker(options), new HashMap<>()));
    List<TestClient> clients = List.copyOf(caches.keySet());
    int hits = 0;
    for (int step = 0; step < 20_000; step++) {
      String key = "k" + random.nextInt(60);
      TestClient client = clients.get(random.nextInt(clients.size()));
      int roll = random.nextInt(1000);
      if (roll < 800) {
        Map<String, String> cache = caches.get(client);
        obey(client.receive(), cache);
        String cached = cache.get(key);
        client.send(List.of("GET", key));
        List<Reply> received = client.receive();
        if (cached != null) {
          hits++;
          assertThat(received.getFirst()).as("step %d", step).hasToString(cached);
        }
        cache.put(key, received.getFirst().toString());
        obey(received.subList(1, received.size()), cache);
      } else {
        engine.run(roll < 997 ? "INCR " + key : roll == 997 ? "FLUSHALL" : "SWAPDB 0 1");
        engine.settle();
      }
    }
    assertThat(hits).isGreaterThan(1000);
    assertThat(info("tracking_total_keys")).isBetween(1L, 40L);
  }

  @Test
  void aLowerLimitIsReachedInTheBackground() {
    TestClient client = tracker("");
    IntStream.range(0, 5000).forEach(i -> client.run("GET k" + i));
    engine.settings.mostTrackedKeys = 100;
    engine.settle();
    assertThat(client.receive()).hasSize(4900).doesNotHaveDuplicates();
    assertThat(info("tracking_total_items")).isEqualTo(100);
  }

  @Test
  void theTableGoesWithItsLastClient() {
    long empty = info("mem_tracking_table");
    TestClient client = tracker("");
    IntStream.range(0, 5000).forEach(i -> client.run("GET k" + i));
    assertThat(info("mem_tracking_table")).isGreaterThan(empty);
    client.run("CLIENT TRACKING OFF");
    engine.settle();
    assertThat(info("mem_tracking_table")).isEqualTo(empty);
  }

  @Test
  void aClientLearnsThatItsRedirectHasGone() {
    TestClient receiver = engine.connect();
    TestClient client = tracker("REDIRECT " + receiver.session.id);
    client.run("XREAD STREAMS a 0");
    receiver.abort();
    engine.run("XADD a * f v");
    assertThat(client.receive())
        .hasToString("[>[\"tracking-redir-broken\", :" + receiver.session.id + "]]");
    assertThat(client.run("CLIENT INFO").asText())
        .contains(" flags=tR ", " redir=" + receiver.session.id + " ");
  }

  private TestClient tracker(String options) {
    TestClient client = engine.connect();
    client.run("HELLO 3");
    assertThat(client.run("CLIENT TRACKING ON " + options)).hasToString("+OK");
    return client;
  }

  private long info(String field) {
    return Long.parseLong(
        engine.reply("INFO").asText().split(field + ":", 2)[1].lines().findFirst().orElseThrow());
  }

  private static void obey(List<Reply> invalidations, Map<String, String> cache) {
    for (Reply invalidation : invalidations) {
      Reply keys = invalidation.asList().getLast();
      if (keys.isNull()) {
        cache.clear();
      } else {
        keys.asList().forEach(key -> cache.remove(key.asText()));
      }
    }
  }
}
