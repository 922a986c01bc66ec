package dev.larder.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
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
}
