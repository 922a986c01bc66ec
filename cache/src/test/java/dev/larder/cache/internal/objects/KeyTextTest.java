package dev.larder.cache.internal.objects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeyTextTest {
  record Pair(Object left, Object right) {}

  record Labelled(long id, String label) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Labelled that && id == that.id;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(id);
    }
  }

  static final class Account {
    final String login;
    final int visits;
    final transient int tenant;

    Account(String login, int visits, int tenant) {
      this.login = login;
      this.visits = visits;
      this.tenant = tenant;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Account that
          && login.equalsIgnoreCase(that.login)
          && tenant == that.tenant;
    }

    @Override
    public int hashCode() {
      return tenant;
    }
  }

  record Couple(Object left, Object right) {}

  @Test
  void lookalikesDiffer() {
    var keys =
        Stream.of(
            1,
            "1",
            '1',
            1.0,
            1.0f,
            BigDecimal.ONE,
            List.of(1),
            Set.of(1),
            Map.of(1, 1),
            Optional.of(1),
            true,
            "true",
            "",
            List.of(),
            List.of(""),
            List.of("a:b", "c"),
            List.of("a", "b:c"),
            List.of("a\",\"b"),
            List.of("a", "b"),
            new Pair(1, 2),
            new Couple(1, 2),
            new Pair(null, 2),
            new Pair("null", 2),
            "?",
            "\ud800",
            "\ud801",
            "\\ud800",
            TimeUnit.DAYS,
            "DAYS",
            LocalDate.EPOCH,
            "1970-01-01",
            new UUID(0, 1),
            new UUID(0, 1).toString());
    assertThat(keys.map(key -> new String(KeyText.of(key).getBytes(UTF_8), UTF_8)))
        .doesNotHaveDuplicates();
  }

  @Test
  void equalKeysAreAlike() {
    assertThat(KeyText.of(1)).isEqualTo(KeyText.of(1L));
    assertThat(KeyText.of(new LinkedHashSet<>(List.of("a", "b"))))
        .isEqualTo(KeyText.of(new LinkedHashSet<>(List.of("b", "a"))));
    assertThat(KeyText.of(new Pair(new byte[] {1}, "x")))
        .isEqualTo("dev.larder.cache.internal.objects.KeyTextTest$Pair([1],\"x\")");
  }

  @Test
  void keyIsSpelledByWhatItsEqualsCompares() {
    assertThat(KeyText.of(new Account("Ann", 1, 0)))
        .isEqualTo(KeyText.of(new Account("ANN", 2, 0)))
        .isNotEqualTo(KeyText.of(new Account("Bob", 1, 0)));
    assertThat(KeyText.of(new Labelled(1, "tea")))
        .isEqualTo(KeyText.of(new Labelled(1, "coffee")))
        .isNotEqualTo(KeyText.of(new Labelled(2, "tea")));
  }

  @Test
  void keyWhoseEqualsComparesATransientFieldIsRefused() {
    assertThatThrownBy(() -> KeyText.of(new Account("Ann", 1, 7)))
        .hasMessageContainingAll("cannot be a cache key", "tenant");
  }

  @Test
  void randomKeysCollideOnlyIfEqual() {
    var random = new Random(1);
    var byText = new HashMap<String, Object>();
    for (int i = 0; i < 50_000; i++) {
      Object key = randomKey(random, 2);
      assertThat(byText.computeIfAbsent(KeyText.of(key), text -> key)).isEqualTo(key);
    }
  }

  @Test
  void keyWithoutReadableStateIsRefused() {
    var cyclic = new ArrayList<Object>();
    cyclic.add(new Pair(cyclic, 1));
    assertThatThrownBy(() -> KeyText.of(new Object()))
        .hasMessageContaining("cannot be a cache key");
    assertThatThrownBy(() -> KeyText.of(new Pair(cyclic, 1)))
        .hasMessageContaining("refers to itself");
  }

  @Test
  void keyWhoseStateIsACapturedVariableIsRefused() {
    int id = new Random(1).nextInt();
    var key =
        new Object() {
          @Override
          public String toString() {
            return "key " + id;
          }
        };

    assertThatThrownBy(() -> KeyText.of(key)).hasMessageContaining("cannot be a cache key");
  }

  private static Object randomKey(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 2 : 4)) {
      case 0 -> random.nextInt(3);
      case 1 ->
          random
              .ints(random.nextInt(4), 0, 7)
              .mapToObj(i -> "\"\\,[]1:".substring(i, i + 1))
              .collect(Collectors.joining());
      case 2 -> new Pair(randomKey(random, depth - 1), randomKey(random, depth - 1));
      default ->
          Stream.generate(() -> randomKey(random, depth - 1)).limit(random.nextInt(3)).toList();
    };
  }
}
