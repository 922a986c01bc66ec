package dev.larder.cache.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.cache.spring.Shop.Product;
import dev.larder.cache.testing.Eventually;
import dev.larder.cache.testing.Link;
import dev.larder.cache.testing.NeedsRedis;
import dev.larder.cache.testing.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.HealthIndicator;

class OnServerTest extends AnnotationContract {
  @AutoClose private static final TestServer SERVER = TestServer.start();
  private static final String DATABASE = "spring.datasource.url=jdbc:h2:mem:shared";

  @Override
  Shop open() {
    return new Shop(
        DATABASE, "spring.data.redis.host=127.0.0.1", "spring.data.redis.port=" + SERVER.port());
  }

  @Test
  void instancesShareEntriesAndSurviveAnOutage() {
    try (var link = new Link(SERVER);
        var other = new Shop(DATABASE, "spring.data.redis.url=" + link.url())) {
      var health = other.context.getBean("larderHealthIndicator", HealthIndicator.class);
      assertThat(name()).isEqualTo("old");
      assertThat(other.products.find(id, NO_PAUSE)).contains(new Product(id, "old"));
      assertThat(other.loads()).isZero();
      assertThat(health.health().getStatus().getCode()).isEqualTo("UP");

      link.cut();
      other.products.rename(id, "new");
      assertThat(other.products.find(id, NO_PAUSE)).contains(new Product(id, "new"));
      Eventually.passes(
          () -> assertThat(health.health().getStatus().getCode()).isEqualTo("DEGRADED"));
      assertThat(health.health().getDetails()).containsEntry("undeliveredInvalidations", 1);
      link.restore();
      Eventually.passes(() -> assertThat(name()).isEqualTo("new"));
    }
  }

  @Test
  @NeedsRedis
  void findsAGuardedPrimaryThroughSentinel() {
    try (var primary = TestServer.start("user shop on >s3cr@t ~* +@all");
        var sentinel = TestServer.startSentinel("shop", primary);
        var other =
            new Shop(
                DATABASE,
                "spring.data.redis.sentinel.master=shop",
                "spring.data.redis.sentinel.nodes=127.0.0.1:" + sentinel.port(),
                "spring.data.redis.username=shop",
                "spring.data.redis.password=s3cr@t",
                "spring.data.redis.database=2",
                "spring.cache.redis.key-prefix=eu")) {
      other.products.find(id, NO_PAUSE);
      assertThat(primary.commands().clientList()).contains("user=shop");
      primary.commands().select(2);
      assertThat(primary.commands().exists("larder:cache:eu/products:" + id)).isOne();
    }
  }
}
