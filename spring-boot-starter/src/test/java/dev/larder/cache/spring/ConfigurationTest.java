package dev.larder.cache.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.cache.Cache;
import dev.larder.cache.Larder;
import dev.larder.cache.codec.Codec;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.ClassPathResource;
import org.springframework.transaction.support.TransactionTemplate;

class ConfigurationTest {
  private static final String LOCAL = "larder.local-only=true";

  @Configuration(proxyBeanMethods = false)
  @EnableCaching
  @Import(Shop.Application.class)
  static class Customized implements CachingConfigurer {
    @Override
    public KeyGenerator keyGenerator() {
      return (target, method, arguments) -> arguments[0];
    }

    @Bean
    LarderCacheCustomizer positiveIds() {
      return (name, builder) -> builder.validKeys(key -> !(key instanceof Long id) || id > 0);
    }
  }

  @Test
  void cacheSettingsOutrankDefaultsWhichOutrankSprings() {
    try (var shop =
        new Shop(
            LOCAL,
            "spring.cache.redis.time-to-live=2h",
            "larder.defaults.jitter=0",
            "spring.cache.redis.cache-null-values=false",
            "larder.caches.short.time-to-live=5m")) {
      assertThat(lifetime(shop, "products"))
          .isBetween(Duration.ofMinutes(119), Duration.ofHours(2));
      assertThat(lifetime(shop, "short")).isBetween(Duration.ofMinutes(4), Duration.ofMinutes(5));

      shop.products.find(2, () -> {});
      assertThat(shop.cache().get(2)).as("absence").isNull();
    }
  }

  @Test
  void badSettingsFailAtStart() {
    assertThatThrownBy(() -> new Shop(LOCAL, "larder.defaults.jitter=5"))
        .rootCause()
        .hasMessageContaining("jitter");
    assertThatThrownBy(() -> new Shop(LOCAL, "larder.caches.products.ttl=5m"))
        .rootCause()
        .hasMessageContaining("larder.caches.products.ttl");
  }

  @Test
  void applicationKeepsItsOwnCachingConfigurationAndGetsMetrics() {
    try (var shop = new Shop(Customized.class, LOCAL)) {
      var registry = new SimpleMeterRegistry();
      shop.context.getBean("larderMetrics", MeterBinder.class).bindTo(registry);
      shop.store(-1, "hidden");
      assertThat(shop.products.find(-1, () -> {})).isEmpty();
      assertThat(shop.products.search("a", "b")).isEqualTo(shop.products.search("a", "c"));
      assertThat(
              registry
                  .get("larder.cache.events")
                  .tags("cache", "products", "event", "load")
                  .functionCounter()
                  .count())
          .isOne();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @Import(Shop.Application.class)
  static class OwnClient {
    @Bean
    Larder larder() {
      return Larder.localOnly();
    }
  }

  @Test
  void applicationsOwnClientCachesNothingThatIsRolledBack() {
    try (var shop = new Shop(OwnClient.class)) {
      shop.store(1, "old");
      shop.context
          .getBean(TransactionTemplate.class)
          .executeWithoutResult(
              status -> {
                shop.products.save(new Shop.Product(1, "never"), () -> {});
                status.setRollbackOnly();
              });
      assertThat(shop.products.find(1, () -> {})).contains(new Shop.Product(1, "old"));
    }
  }

  @Test
  void yieldsToAnotherKindOfCache() {
    try (var shop = new Shop(Customized.class, "spring.cache.type=simple")) {
      assertThat(shop.context.getBean(CacheManager.class))
          .isInstanceOf(ConcurrentMapCacheManager.class);
      assertThat(shop.context.getBeansOfType(Larder.class)).isEmpty();
    }
  }

  @Test
  void propertiesAreDescribedForIdes() throws IOException {
    assertThat(
            new ClassPathResource("META-INF/spring-configuration-metadata.json")
                .getContentAsString(UTF_8))
        .contains("larder.defaults.time-to-live", "Longest that a value is served");
  }

  @Test
  void payloadCannotChooseAClass() {
    var writer = new ValueTypes(Codec::json);
    byte[] bytes = writer.encode(writer.typed(new Shop.Product(1, "tea"), ResolvableType.NONE));
    var reader = new ValueTypes(Codec::json);
    assertThatThrownBy(() -> reader.decode(bytes)).hasMessageContaining("has not declared");
    reader.register(Shop.Product.class);
    assertThat(reader.decode(bytes).value()).isEqualTo(new Shop.Product(1, "tea"));
  }

  @SuppressWarnings("unchecked")
  private static Duration lifetime(Shop shop, String cacheName) {
    var cache = shop.context.getBean(CacheManager.class).getCache(cacheName);
    cache.put(1, "value");
    return ((Cache<Object, ?>) cache.getNativeCache()).remainingLifetime(1).orElseThrow();
  }
}
