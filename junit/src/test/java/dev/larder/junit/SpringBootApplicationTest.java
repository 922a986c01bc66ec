package dev.larder.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;

@SpringBootTest(properties = "spring.data.redis.url=not-a-url")
@EmbeddedLarder(settings = "requirepass 'p@ss/w rd'")
class SpringBootApplicationTest {
  @SpringBootConfiguration
  @EnableAutoConfiguration
  static class Application {}

  @Autowired StringRedisTemplate redis;

  @RepeatedTest(2)
  void theApplicationUsesTheServer(TestLarder larder) {
    assertThat(redis.opsForValue().increment("visits")).isEqualTo(1);
    redis.opsForValue().set("session", "ann", Duration.ofHours(1));
    larder.advance(Duration.ofHours(2));
    assertThat(redis.hasKey("session")).isFalse();
  }

  @Test
  void theServerIsABean(@Autowired TestLarder bean, TestLarder parameter) {
    assertThat(bean).isSameAs(parameter);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sentinel.master", "cluster.nodes", "cluster.nodes[0]"})
  void propertiesThatWouldLeadElsewhereAreRefused(String name) {
    try (var context = new GenericApplicationContext()) {
      TestPropertyValues.of("spring.data.redis." + name + "=elsewhere").applyTo(context);
      var customizer = new SpringContexts().createContextCustomizer(getClass(), List.of());
      assertThatThrownBy(() -> customizer.customizeContext(context, null))
          .hasMessageContaining("not the one of @EmbeddedLarder");
    }
  }
}
