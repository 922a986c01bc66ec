package dev.larder.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.resp.RespClient;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Pushes over real sockets, between clients that are on different loops.
@Timeout(60)
class MessagingTest {
  private final TestServer larder = new TestServer();

  @AfterEach
  void stop() {
    larder.close();
  }

  @Test
  void allSubscribersSeeOneOrderThatKeepsEachPublishers() {
    int publishers = 3;
    int each = 2000;
    List<RespClient> subscribers = Stream.generate(larder::connect).limit(3).toList();
    subscribers.forEach(subscriber -> subscriber.run("SUBSCRIBE news"));
    try (var threads = Executors.newFixedThreadPool(publishers)) {
      for (int number = 0; number < publishers; number++) {
        RespClient publisher = larder.connect();
        String name = number + ":";
        threads.execute(
            () -> {
              IntStream.range(0, each)
                  .forEach(i -> publisher.send(List.of("PUBLISH", "news", name + i)));
              publisher.flush();
            });
      }
    }
    List<List<String>> seen =
        subscribers.stream()
            .map(
                subscriber ->
                    Stream.generate(() -> subscriber.receive().asList().getLast().asText())
                        .limit((long) publishers * each)
                        .toList())
            .toList();
    assertThat(seen).containsOnly(seen.getFirst());
    for (int number = 0; number < publishers; number++) {
      String name = number + ":";
      assertThat(seen.getFirst().stream().filter(message -> message.startsWith(name)).toList())
          .isEqualTo(IntStream.range(0, each).mapToObj(i -> name + i).toList());
    }
  }

  @Test
  void pushesNeverSplitRepliesWhileOthersPublish() {
    RespClient client = resp3("SUBSCRIBE news");
    RespClient publisher = larder.connect();
    int rounds = 1000;
    for (int i = 0; i < rounds; i++) {
      publisher.sendRaw("PUBLISH news theirs\r\n");
      publisher.flush();
      client.sendRaw("MULTI\r\nPUBLISH news mine\r\nECHO done\r\nEXEC\r\n");
      client.flush();
    }
    Map<String, Long> received =
        Stream.generate(client::receive)
            .limit(6L * rounds)
            .collect(
                Collectors.groupingBy(
                    reply -> reply.toString().replace("\"", ""), Collectors.counting()));
    assertThat(received)
        .isEqualTo(
            Map.of(
                "+OK",
                1000L,
                "+QUEUED",
                2000L,
                "*[:1, done]",
                1000L,
                ">[message, news, mine]",
                1000L,
                ">[message, news, theirs]",
                1000L));
  }

  @Test
  void pushesOutliveSilencedAndFailedReplies() {
    RespClient client = resp3("CONFIG SET notify-keyspace-events Em");
    Stream.of(
            "CLIENT REPLY OFF",
            "SUBSCRIBE __keyevent@0__:keymiss",
            "GET a",
            "CLIENT REPLY ON",
            "RPUSH list x",
            "SINTER b list")
        .forEach(line -> client.sendRaw(line + "\r\n"));
    assertThat(Stream.generate(() -> client.receive().toString()).limit(6))
        .containsExactly(
            ">[\"subscribe\", \"__keyevent@0__:keymiss\", :1]",
            ">[\"message\", \"__keyevent@0__:keymiss\", \"a\"]",
            "+OK",
            ":1",
            "-WRONGTYPE Operation against a key holding the wrong kind of value",
            ">[\"message\", \"__keyevent@0__:keymiss\", \"b\"]");
  }

  @Test
  void aSubscriberThatNeverReadsIsDroppedAtItsLimit() {
    RespClient publisher = larder.connect();
    publisher.call("CONFIG", "SET", "client-output-buffer-limit", "pubsub 1mb 0 0");
    larder.connect().run("SUBSCRIBE news");
    String message = "x".repeat(100_000);
    long delivered =
        LongStream.generate(() -> publisher.call("PUBLISH", "news", message).asLong())
            .limit(300)
            .takeWhile(copies -> copies == 1)
            .count();
    assertThat(delivered).isBetween(10L, 299L);
    assertThat(publisher.run("INFO").asText())
        .contains(
            "client_output_buffer_limit_disconnections:1\r",
            "pubsub_clients:0\r",
            "pubsub_channels:0\r");
  }

  @Test
  void timeoutSparesASubscriber() {
    RespClient subscriber = resp3("SUBSCRIBE news");
    RespClient idle = resp3("CONFIG SET timeout 10");
    larder.clock.advance(Duration.ofSeconds(11));
    assertThatThrownBy(idle::receive).isInstanceOf(UncheckedIOException.class);
    assertThat(subscriber.run("CLIENT INFO").asText())
        .contains(" flags=P ", " sub=1 psub=0 ssub=0 ");
  }

  @Test
  void aKeyThatNoOneTouchesIsAnnouncedAtItsDeadline() {
    RespClient subscriber = resp3("SUBSCRIBE __keyevent@0__:expired");
    RespClient cache = resp3("CLIENT TRACKING ON NOLOOP");
    Stream.of("CONFIG SET notify-keyspace-events Ex", "SET lease held PX 100", "GET lease")
        .forEach(cache::run);
    larder.clock.advance(Duration.ofMillis(101));
    assertThat(subscriber.receive().asList().getLast().asText()).isEqualTo("lease");
    assertThat(cache.receive()).hasToString(">[\"invalidate\", *[\"lease\"]]");
  }

  @Test
  void aResp2ClientGetsInvalidationsOnAnotherConnection() {
    RespClient receiver = larder.connect();
    RespClient cache = larder.connect();
    long id = receiver.run("CLIENT ID").asLong();
    receiver.run("SUBSCRIBE __redis__:invalidate");
    cache.run("CLIENT TRACKING ON REDIRECT " + id);
    cache.run("GET a");
    larder.connect().run("SET a 1");
    assertThat(receiver.receive())
        .hasToString("*[\"message\", \"__redis__:invalidate\", *[\"a\"]]");
    assertThat(cache.run("CLIENT GETREDIR").asLong()).isEqualTo(id);
  }

  private RespClient resp3(String first) {
    RespClient client = larder.connect();
    client.run("HELLO 3");
    assertThat(client.run(first).isError()).isFalse();
    return client;
  }
}
