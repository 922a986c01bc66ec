package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.cache.codec.Codec;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.core.type.TypeReference;

class ValuesTest {
  @AutoClose private final Larder larder = Larder.localOnly();

  record Basket(String owner, List<String> items) {}

  record Frozen(String owner, List<String> items, LocalDate day) {
    Frozen {
      items = List.copyOf(items);
    }
  }

  record Times(
      Instant instant,
      ZonedDateTime zoned,
      OffsetDateTime offset,
      Duration duration,
      BigDecimal price,
      Set<String> tags,
      Optional<String> note) {}

  static class Animal {
    private String name = "";
  }

  static final class Dog extends Animal {}

  @Test
  void callerThatChangesAValueHarmsNobody() {
    var cache =
        cacheOf(Codec.json(Basket.class), () -> new Basket("ann", new ArrayList<>(List.of("tea"))));
    for (int read = 0;
        read < 4;
        read++) { // Loaded, from the server, and twice from the local tier.
      List<String> items = cache.get(1L).orElseThrow().items();
      assertThat(items).containsExactly("tea");
      items.clear();
    }
    assertThat(cache.count(CacheEvent.LOCAL_HIT)).isEqualTo(2);
  }

  @Test
  void keyThatIsChangedAndUsedAgainGetsItsOwnValue() {
    var cache =
        larder
            .cache("pages", int[].class, Integer.class)
            .timeToLive(Fleet.LIFETIME)
            .build(page -> Optional.of(page[0]));
    int[] page = {1};
    Fleet.holdLocally(cache, page);
    page[0] = 2;
    assertThat(cache.get(page)).contains(2);
    assertThat(cache.get(new int[] {1})).contains(1);
    assertThat(cache.count(CacheEvent.LOCAL_HIT)).isEqualTo(2);
  }

  @Test
  void immutableValueIsSharedWithoutDecoding() {
    var cache =
        cacheOf(Codec.json(Frozen.class), () -> new Frozen("ann", List.of("tea"), LocalDate.EPOCH));
    Fleet.holdLocally(cache, 1L);
    assertThat(cache.get(1L).orElseThrow()).isSameAs(cache.get(1L).orElseThrow());
  }

  @Test
  void commonTypesComeBackExactly() {
    var zoned = ZonedDateTime.parse("2030-01-01T10:00:00.123456789+01:00[Europe/Paris]");
    var times =
        new Times(
            zoned.toInstant(),
            zoned,
            zoned.toOffsetDateTime(),
            Duration.ofNanos(1),
            new BigDecimal("1.50"),
            Set.of("a", "b", "c"),
            Optional.empty());
    var codec = Codec.json(Times.class);
    assertThat(codec.decode(codec.encode(times))).isEqualTo(times);
  }

  @Test
  void privateFieldsNeedNoAccessors() {
    var animal = new Animal();
    animal.name = "rex";
    var codec = Codec.json(Animal.class);
    assertThat(codec.decode(codec.encode(animal)).name).isEqualTo("rex");
  }

  @Test
  void valueThatWouldComeBackChangedIsRefused() {
    assertThatThrownBy(() -> Codec.json(Animal.class).encode(new Dog()))
        .hasMessageContainingAll("Dog", "Animal");
    var loose = Codec.json(new TypeReference<Map<String, Object>>() {});
    assertThatThrownBy(() -> loose.encode(Map.of("id", 1L)))
        .hasMessageContainingAll("Long", "Integer");
  }

  @Test
  void sortedValueThatWouldComeBackInAnotherOrderIsRefused() {
    var descending = new TreeSet<>(List.of(1, 2)).descendingSet();
    var sorted = Codec.json(new TypeReference<SortedSet<Integer>>() {});
    var plain = Codec.json(new TypeReference<Set<Integer>>() {});

    assertThatThrownBy(() -> sorted.encode(descending)).hasMessageContaining("does not read back");
    assertThat(plain.decode(plain.encode(descending))).containsExactly(2, 1);
  }

  @Test
  void codecCanBeTwoFunctions() {
    var cache = cacheOf(Codec.of(BigInteger::toByteArray, BigInteger::new), () -> BigInteger.TEN);
    Fleet.holdLocally(cache, 1L);

    assertThat(cache.get(1L)).contains(BigInteger.TEN);
  }

  @Test
  void valueThatCannotBeEncodedIsStillReturned() {
    var cache = cacheOf(Codec.json(Animal.class), Dog::new);
    assertThat(cache.get(1L)).containsInstanceOf(Dog.class);
    assertThat(cache.get(1L)).containsInstanceOf(Dog.class);
    assertThat(cache.count(CacheEvent.CODEC_FAILURE)).isEqualTo(2);
  }

  @Test
  void formatFollowsTheTypesInside() {
    assertThat(Codec.json(new TypeReference<List<Basket>>() {}).format())
        .isEqualTo(Codec.json(new TypeReference<List<Basket>>() {}).format())
        .isNotEqualTo(Codec.json(new TypeReference<List<Frozen>>() {}).format());
  }

  private <V> Cache<Long, V> cacheOf(Codec<V> codec, Supplier<V> row) {
    return larder
        .cache("values", Long.class, codec)
        .timeToLive(Fleet.LIFETIME)
        .build(id -> Optional.of(row.get()));
  }
}
