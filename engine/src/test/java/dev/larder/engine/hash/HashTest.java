package dev.larder.engine.hash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.engine.TestEngine;
import dev.larder.engine.collection.Churn;
import dev.larder.resp.Reply;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HashTest {
  private static final long NONE = -1;

  private record Field(String value, long deadline) {}

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2})
  void behavesLikeAJavaMapInEveryForm(long seed) {
    var random = new SplittableRandom(seed);
    var model = new HashMap<String, Field>();
    var encodings = new HashSet<String>();
    try (var larder = new TestEngine(seed)) {
      larder.settings.hashMaxListpackEntries = 30;
      var churn = new Churn(larder, random);
      for (int step = 0; step < 6_000; step++) {
        long now = larder.clock.millis();
        model.values().removeIf(field -> field.deadline != NONE && field.deadline < now);
        boolean large = step % 1_500 > 500;
        if (step % 1_500 <= 500 && step % 100 == 0) {
          larder.run("DEL h");
          model.clear();
        }
        String name = Churn.word(random.nextInt(large ? 400 : 25), large);
        String value = Churn.word(random.nextInt(1_000), large);
        change(churn, model, random.nextInt(10), name, value, now + random.nextInt(1, 300));
        if (step % 150 == 0) {
          churn.attempt("COPY h copy REPLACE").ifPresent(_ -> larder.run("RENAME copy h"));
          churn.fragment();
        }
        if (step % 25 == 2) {
          assertThat(contents(larder)).isEqualTo(values(model));
          encodings.add(larder.run("OBJECT ENCODING h").replace("\"", ""));
        }
        if (step % 25 == 3) {
          larder.settle();
          assertThat(larder.reply("HLEN h").asLong()).isEqualTo(model.size());
          assertThat(larder.engine.keyspace().database(0).keysWithPartsDue())
              .isEqualTo(model.values().stream().anyMatch(field -> field.deadline != NONE) ? 1 : 0);
        }
        larder.advance(random.nextInt(2));
      }
      assertThat(churn.refusals()).isPositive();
      assertThat(encodings).contains("listpack", "listpackex", "hashtable");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"HSET h", "HSETEX h EX 5 FIELDS 300"})
  void aRequestThatRunsOutOfMemoryKeepsItsFirstFields(String start) {
    try (var larder = new TestEngine()) {
      larder.settings.hashMaxListpackEntries = 10;
      larder.engine.keyspace().allocator().refuseBeyond(larder.usedBytes() + 3_000);
      assertThat(larder.run(start + " " + FieldExpiryTest.words(600))).startsWith("-OOM");
      assertThat(larder.reply("HLEN h").asLong()).isBetween(10L, 299L);
      assertThat(larder.reply("HGET h f0").asText()).isEqualTo("f1");
    }
  }

  private static void change(
      Churn churn, Map<String, Field> model, int action, String name, String value, long deadline) {
    Field old = model.get(name);
    long kept = old == null ? NONE : old.deadline;
    String named = " FIELDS 1 " + name;
    switch (action) {
      case 0 ->
          churn
              .attempt("HDEL h " + name)
              .ifPresent(
                  reply -> assertThat(reply.asLong() == 1).isEqualTo(model.remove(name) != null));
      case 1 ->
          churn
              .attempt("HSETEX h PXAT " + deadline + named + " " + value)
              .ifPresent(_ -> model.put(name, new Field(value, deadline)));
      case 2 ->
          churn
              .attempt("HSETEX h KEEPTTL" + named + " " + value)
              .ifPresent(_ -> model.put(name, new Field(value, kept)));
      case 3 ->
          churn
              .attempt("HPEXPIREAT h " + deadline + named)
              .ifPresent(
                  _ ->
                      model.computeIfPresent(name, (_, field) -> new Field(field.value, deadline)));
      case 4 ->
          churn
              .attempt("HPERSIST h" + named)
              .ifPresent(
                  _ -> model.computeIfPresent(name, (_, field) -> new Field(field.value, NONE)));
      case 5 -> {
        Reply reply = churn.attempt("HGET h " + name).orElseThrow();
        assertThat(reply.text()).isEqualTo(old == null ? null : old.value);
      }
      default ->
          churn
              .attempt("HSET h " + name + " " + value)
              .ifPresent(
                  reply ->
                      assertThat(reply.asLong() == 1)
                          .isEqualTo(model.put(name, new Field(value, NONE)) == null));
    }
  }

  private static Map<String, String> values(Map<String, Field> model) {
    return model.keySet().stream()
        .collect(Collectors.toMap(name -> name, name -> model.get(name).value));
  }

  private static Map<String, String> contents(TestEngine larder) {
    List<String> flat = Churn.texts(larder.reply("HGETALL h"));
    return IntStream.range(0, flat.size() / 2)
        .boxed()
        .collect(Collectors.toMap(i -> flat.get(2 * i), i -> flat.get(2 * i + 1)));
  }
}
