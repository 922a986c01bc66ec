package dev.larder.junit;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.session.FindByIndexNameSessionRepository.PRINCIPAL_NAME_INDEX_NAME;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.listener.ChannelTopic;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.session.data.redis.RedisIndexedSessionRepository;
import org.springframework.session.data.redis.config.ConfigureNotifyKeyspaceEventsAction;
import org.springframework.session.events.SessionExpiredEvent;

/// Spring's own Redis cache, and Spring Session. It shares the context of
/// [SpringBootApplicationTest].
@SpringBootTest(
    classes = SpringBootApplicationTest.Application.class,
    properties = "spring.data.redis.url=not-a-url")
@EmbeddedLarder(settings = "requirepass 'p@ss/w rd'")
class SpringDataTest {
  @Autowired RedisConnectionFactory connections;

  @Test
  void aCacheLoadsOnceExpiresAndClears(TestLarder larder) {
    var writer =
        RedisCacheWriter.create(connections, options -> options.enableLocking().immediateWrites());
    Cache cache =
        RedisCacheManager.builder(writer)
            .cacheDefaults(
                RedisCacheConfiguration.defaultCacheConfig().entryTtl(Duration.ofHours(1)))
            .build()
            .getCache("prices");

    assertThat(cache.get("tea", () -> 3)).isEqualTo(3);
    assertThat(cache.get("tea", () -> 4)).isEqualTo(3);
    larder.advance(Duration.ofMinutes(61));
    assertThat(cache.get("tea", () -> 5)).isEqualTo(5);
    assertThat(cache.invalidate()).isTrue();
    assertThat(cache.get("tea")).isNull();
  }

  @Test
  void aSessionIsFoundByItsUserUntilItIsReportedExpired(TestLarder larder) throws Exception {
    var sessions = new RedisIndexedSessionRepository(template());
    var expired = new CompletableFuture<Object>();
    sessions.setApplicationEventPublisher(expired::complete);
    RedisMessageListenerContainer listener = listenForExpiries(sessions);
    try {
      var session = sessions.createSession();
      session.setAttribute(PRINCIPAL_NAME_INDEX_NAME, "ann");
      sessions.save(session);
      String id = session.changeSessionId();
      sessions.save(session);
      assertThat(sessions.findByPrincipalName("ann")).containsOnlyKeys(id);

      larder.advance(session.getMaxInactiveInterval().plusSeconds(1));
      assertThat(expired.get(1, MINUTES))
          .isInstanceOfSatisfying(
              SessionExpiredEvent.class, event -> assertThat(event.getSessionId()).isEqualTo(id));
      assertThat(sessions.findByPrincipalName("ann")).isEmpty();
    } finally {
      listener.destroy();
    }
  }

  private RedisTemplate<String, Object> template() {
    var template = new RedisTemplate<String, Object>();
    template.setConnectionFactory(connections);
    template.setKeySerializer(RedisSerializer.string());
    template.setHashKeySerializer(RedisSerializer.string());
    template.afterPropertiesSet();
    return template;
  }

  private RedisMessageListenerContainer listenForExpiries(RedisIndexedSessionRepository sessions) {
    try (var connection = connections.getConnection()) {
      new ConfigureNotifyKeyspaceEventsAction().configure(connection);
    }
    var listener = new RedisMessageListenerContainer();
    listener.setConnectionFactory(connections);
    listener.setMaxSubscriptionRegistrationWaitingTime(60_000);
    listener.addMessageListener(sessions, new ChannelTopic(sessions.getSessionExpiredChannel()));
    listener.afterPropertiesSet();
    listener.start();
    return listener;
  }
}
