package shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.cache.Larder;
import dev.larder.junit.EmbeddedLarder;
import dev.larder.junit.TestLarder;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cache.CacheManager;

@SpringBootTest(properties = "larder.timeout=30s")
@EmbeddedLarder
class ShopTest {
  @Test
  void aPriceIsLoadedOnce(@Autowired Prices prices, @Autowired CacheManager caches) {
    assertThat(prices.centsOf("tea")).isEqualTo(300);
    assertThat(prices.centsOf("tea")).isEqualTo(300);
    assertThat(prices.loads()).isOne();
    assertThat(caches.getClass().getPackageName()).startsWith("dev.larder");
  }

  @Test
  void twoApplicationsShareALoad(TestLarder server) {
    assertThat(read(server, "first")).contains("first");
    assertThat(read(server, "second")).contains("first");
  }

  private static Optional<String> read(TestLarder server, String loaded) {
    try (var larder = Larder.builder().timeout(Duration.ofSeconds(30)).connect(server.url())) {
      return larder
          .cache("names", Long.class, String.class)
          .timeToLive(Duration.ofMinutes(10))
          .build(id -> Optional.of(loaded))
          .get(42L);
    }
  }
}
