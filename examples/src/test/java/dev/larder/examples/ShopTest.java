package dev.larder.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.server.LarderServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// The library's own tests cover each protection. These cover what the shop adds.
class ShopTest {
  @AutoClose private final LarderServer server = Demo.startServer();
  @AutoClose private final HttpClient http = HttpClient.newHttpClient();

  @Test
  void raceLeavesOnlyPlainCacheAsideStale() {
    try (var shop = new Shop(server.port(), PlainProducts::new, Troubles.LIFETIME)) {
      assertThat(Troubles.slowLoadsRaceUpdates(shop, 20)).isPositive();
    }
    try (var shop = new Shop(server.port(), ShieldedProducts::new, Troubles.LIFETIME)) {
      assertThat(Troubles.slowLoadsRaceUpdates(shop, 20)).isZero();
    }
  }

  @Test
  void storefrontTellsTheRemainingLifetimeAndShowsARename() throws Exception {
    try (var shop = new Shop(server.port(), ShieldedProducts::new, Troubles.LIFETIME);
        var front = new Storefront(shop.instance(0), 0)) {
      String url = front.url() + "/products/7";
      assertThat(send("GET", url, "").headers().firstValue("Cache-Control").orElseThrow())
          .matches("max-age=0, s-maxage=5\\d\\d");
      assertThat(send("PUT", url, "\"Tea\"").statusCode()).isEqualTo(204);
      assertThat(send("GET", url, "").body()).isEqualTo("{\"id\":7,\"name\":\"\\\"Tea\\\"\"}");
      assertThat(send("PUT", url, "x".repeat(201)).statusCode()).isEqualTo(413);
      assertThat(send("GET", url + "000000", "").statusCode()).isEqualTo(404);
    }
  }

  private HttpResponse<String> send(String method, String url, String body) throws Exception {
    return http.send(
        HttpRequest.newBuilder(URI.create(url))
            .method(method, BodyPublishers.ofString(body))
            .build(),
        BodyHandlers.ofString());
  }
}
