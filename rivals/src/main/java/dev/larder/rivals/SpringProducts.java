package dev.larder.rivals;

import static dev.larder.rivals.AnnotatedProducts.CACHE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.larder.cache.spring.LarderAutoConfiguration;
import dev.larder.examples.Catalog;
import dev.larder.examples.Product;
import dev.larder.examples.Products;
import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongFunction;
import org.redisson.Redisson;
import org.redisson.config.Config;
import org.redisson.spring.cache.CacheConfig;
import org.redisson.spring.cache.RedissonSpringCacheManager;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.LoggingCacheErrorHandler;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.MapPropertySource;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.serializer.JacksonJsonRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;

/// [AnnotatedProducts] in an application context of its own, on one of three providers.
final class SpringProducts implements Products {
  /// The library's default, which every rival gets too.
  static final Duration TIMEOUT = Duration.ofMillis(500);

  private final AnnotationConfigApplicationContext context;
  private final AnnotatedProducts products;
  private final LongFunction<Optional<Duration>> lifetimes;
  private final Runnable disconnect;

  /// Carries on without the cache when that fails.
  @Configuration(proxyBeanMethods = false)
  @EnableCaching
  static class Forgiving implements CachingConfigurer {
    @Override
    public CacheErrorHandler errorHandler() {
      return new LoggingCacheErrorHandler();
    }
  }

  private SpringProducts(
      AnnotationConfigApplicationContext context,
      Catalog catalog,
      LongFunction<Optional<Duration>> lifetimes,
      Runnable disconnect) {
    this.context = context;
    this.lifetimes = lifetimes;
    this.disconnect = disconnect;
    context.registerBean(AnnotatedProducts.class, () -> new AnnotatedProducts(catalog));
    context.refresh();
    products = context.getBean(AnnotatedProducts.class);
  }

  @SuppressWarnings("unchecked") // The starter's caches take any key.
  static Products onLarder(String url, Catalog catalog, Duration lifetime) {
    var context = new AnnotationConfigApplicationContext();
    context
        .getEnvironment()
        .getPropertySources()
        .addFirst(
            new MapPropertySource(
                "shop",
                Map.of(
                    "spring.data.redis.url",
                    url,
                    "spring.cache.redis.time-to-live",
                    lifetime.toString())));
    context.register(LarderAutoConfiguration.class);
    return new SpringProducts(
        context,
        catalog,
        id -> {
          Object cache =
              requireNonNull(context.getBean(CacheManager.class).getCache(CACHE)).getNativeCache();
          return ((dev.larder.cache.Cache<Object, ?>) cache).remainingLifetime(id);
        },
        () -> {});
  }

  /// With jitter. Its locks stop a stampede, but cost each hit a second request.
  static Products onSpringData(String url, Catalog catalog, Duration lifetime, boolean locking) {
    var connections =
        new LettuceConnectionFactory(
            LettuceConnectionFactory.createRedisConfiguration(RedisURI.create(url)),
            LettuceClientConfiguration.builder().commandTimeout(TIMEOUT).build());
    connections.start();
    var writer =
        locking
            ? RedisCacheWriter.lockingRedisCacheWriter(connections)
            : RedisCacheWriter.nonLockingRedisCacheWriter(connections);
    var settings =
        RedisCacheConfiguration.defaultCacheConfig()
            .entryTtl(
                (_, _) ->
                    lifetime.minusMillis(
                        ThreadLocalRandom.current().nextLong(lifetime.toMillis() / 10)))
            .serializeValuesWith(
                SerializationPair.fromSerializer(new JacksonJsonRedisSerializer<>(Product.class)));
    var redis = new StringRedisTemplate(connections);
    return new SpringProducts(
        contextOf(RedisCacheManager.builder(writer).cacheDefaults(settings).build()),
        catalog,
        id ->
            Optional.ofNullable(redis.getExpire(CACHE + "::" + id, MILLISECONDS))
                .flatMap(SpringProducts::positive),
        connections::destroy);
  }

  static Products onRedisson(String url, Catalog catalog, Duration lifetime) {
    var config = new Config();
    config
        .useSingleServer()
        .setAddress(url)
        .setTimeout((int) TIMEOUT.toMillis())
        .setRetryAttempts(0);
    var redisson = Redisson.create(config);
    var manager =
        new RedissonSpringCacheManager(
            redisson, Map.of(CACHE, new CacheConfig(lifetime.toMillis(), 0)));
    return new SpringProducts(
        contextOf(manager),
        catalog,
        id -> positive(redisson.getMapCache(CACHE).remainTimeToLive(id)),
        redisson::shutdown);
  }

  @Override
  public Optional<Product> find(long id) {
    return Optional.ofNullable(products.find(id));
  }

  @Override
  public void rename(long id, String name) {
    products.rename(id, name);
  }

  @Override
  public Optional<Duration> remainingLifetime(long id) {
    return lifetimes.apply(id);
  }

  @Override
  public void close() {
    context.close();
    disconnect.run();
  }

  private static AnnotationConfigApplicationContext contextOf(CacheManager manager) {
    var context = new AnnotationConfigApplicationContext();
    context.register(Forgiving.class);
    context.registerBean(CacheManager.class, () -> manager);
    return context;
  }

  static Optional<Duration> positive(long millis) {
    return millis > 0 ? Optional.of(Duration.ofMillis(millis)) : Optional.empty();
  }
}
