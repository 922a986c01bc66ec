package dev.larder.cache.spring;

import dev.larder.cache.CacheMetrics;
import dev.larder.cache.Larder;
import dev.larder.cache.LarderBuilder;
import dev.larder.cache.codec.Codec;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration;
import org.springframework.boot.cache.autoconfigure.CacheProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/// Makes Larder the application's cache, unless it has a `CacheManager` of its own or
/// `spring.cache.type` names something other than Redis.
@AutoConfiguration(before = CacheAutoConfiguration.class)
@ConditionalOnMissingBean(CacheManager.class)
@ConditionalOnProperty(name = "spring.cache.type", havingValue = "redis", matchIfMissing = true)
@EnableConfigurationProperties({LarderProperties.class, CacheProperties.class})
public final class LarderAutoConfiguration {
  @Bean
  static InterceptorInstaller larderInterceptorInstaller(BeanFactory beans) {
    return new InterceptorInstaller(beans);
  }

  @Bean
  static SpringTransactions larderTransactions() {
    return new SpringTransactions();
  }

  @Bean
  @ConditionalOnMissingBean
  LarderBuilder larderBuilder(LarderProperties properties, CacheProperties cacheProperties) {
    var builder = Larder.builder().transactions(SpringTransactions::current);
    Optional.ofNullable(properties.namespace())
        .or(() -> Optional.ofNullable(cacheProperties.getRedis().getKeyPrefix()))
        .ifPresent(builder::namespace);
    Optional.ofNullable(properties.timeout()).ifPresent(builder::timeout);
    return properties.keepEntriesAcrossRestarts() ? builder.keepEntriesAcrossRestarts() : builder;
  }

  /// To make the client yourself, declare one and build it from the [LarderBuilder] bean.
  @Bean
  @ConditionalOnMissingBean
  Larder larder(
      LarderBuilder builder,
      LarderProperties properties,
      Environment environment,
      ObjectProvider<ConnectionDetails> details,
      ObjectProvider<SslBundles> bundles) {
    if (properties.localOnly()) {
      return builder.localOnly();
    }
    var redis = RedisProperties.of(environment);
    ServerAddresses addresses =
        Optional.ofNullable(details.getIfAvailable())
            .flatMap(ConnectionDetails::addresses)
            .orElseGet(() -> redis.addresses(bundles));
    return builder.clientOptions(addresses::configureTls).connect(addresses.uris(redis));
  }

  @Bean
  LarderCacheManager cacheManager(
      Larder larder,
      LarderProperties properties,
      CacheProperties cacheProperties,
      ObjectProvider<CodecFactory> codecs,
      ObjectProvider<LarderCacheCustomizer> customizers) {
    var types = new ValueTypes(codecs.getIfAvailable(() -> Codec::json));
    return new LarderCacheManager(
        larder, properties, cacheProperties, types, customizers.orderedStream().toList());
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnMissingBean(CacheAspectSupport.class)
  @EnableCaching
  static class Caching {}

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(DataRedisConnectionDetails.class)
  static class BesideSpringData {
    @Bean
    ConnectionDetails larderConnectionDetails(ObjectProvider<DataRedisConnectionDetails> bean) {
      return new ConnectionDetails(bean);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  static class HealthCheck {
    @Bean
    @ConditionalOnEnabledHealthIndicator("larder")
    HealthIndicator larderHealthIndicator(Larder larder, LarderCacheManager caches) {
      return new LarderHealthIndicator(larder, caches);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterBinder.class)
  static class Metrics {
    @Bean
    MeterBinder larderMetrics(LarderCacheManager caches) {
      return registry -> caches.observe(cache -> new CacheMetrics(cache).bindTo(registry));
    }
  }
}
