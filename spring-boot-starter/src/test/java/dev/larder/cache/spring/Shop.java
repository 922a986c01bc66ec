package dev.larder.cache.spring;

import dev.larder.cache.Cache;
import dev.larder.cache.CacheEvent;
import java.util.stream.Stream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;

/// A Spring Boot application with nothing but the starter, a database and annotated methods.
final class Shop implements AutoCloseable {
  final ConfigurableApplicationContext context;
  final Products products;
  final JdbcTemplate jdbc;

  record Product(long id, String name) {}

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @Import(Products.class)
  static class Application {}

  Shop(String... properties) {
    this(Application.class, properties);
  }

  Shop(Class<?> application, String... properties) {
    context =
        new SpringApplicationBuilder(application)
            .web(WebApplicationType.NONE)
            .registerShutdownHook(false)
            .properties(
                "spring.main.banner-mode=off",
                "logging.level.root=off",
                "larder.timeout=40s",
                "larder.defaults.max-wait=40s",
                "larder.defaults.lease-time=40s")
            .run(Stream.of(properties).map(property -> "--" + property).toArray(String[]::new));
    products = context.getBean(Products.class);
    jdbc = context.getBean(JdbcTemplate.class);
    jdbc.execute("CREATE TABLE IF NOT EXISTS products (id BIGINT PRIMARY KEY, name VARCHAR(40))");
  }

  org.springframework.cache.Cache cache() {
    return context.getBean(CacheManager.class).getCache("products");
  }

  Cache<?, ?> nativeCache() {
    return (Cache<?, ?>) cache().getNativeCache();
  }

  long loads() {
    return nativeCache().count(CacheEvent.LOAD);
  }

  /// Changes a row without telling the cache.
  void store(long id, String name) {
    jdbc.update("MERGE INTO products VALUES (?, ?)", id, name);
  }

  @Override
  public void close() {
    context.close();
  }
}
