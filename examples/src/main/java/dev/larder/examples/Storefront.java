package dev.larder.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.larder.cache.codec.Codec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;

/// The shop over HTTP: `GET /products/ID`, and `PUT` there with a new name as the body.
final class Storefront implements AutoCloseable {
  private static final Pattern PATH = Pattern.compile("/products/(\\d{1,18})");
  private static final int MAX_NAME_BYTES = 200;

  private final Codec<Product> json = Codec.json(Product.class);
  private final Products products;
  private final HttpServer http;

  Storefront(Products products, int port) throws IOException {
    this.products = products;
    http =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0, "/", this::handle);
    http.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    http.start();
  }

  String url() {
    return "http://127.0.0.1:" + http.getAddress().getPort();
  }

  @Override
  public void close() {
    http.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      var path = PATH.matcher(exchange.getRequestURI().getPath());
      if (!path.matches()) {
        exchange.sendResponseHeaders(404, -1);
        return;
      }
      long id = Long.parseLong(path.group(1));
      switch (exchange.getRequestMethod()) {
        case "GET" -> show(exchange, id);
        case "PUT" -> rename(exchange, id);
        default -> {
          exchange.getResponseHeaders().set("Allow", "GET, PUT");
          exchange.sendResponseHeaders(405, -1);
        }
      }
    }
  }

  private void show(HttpExchange exchange, long id) throws IOException {
    Optional<Product> product = products.find(id);
    // Only the proxy may keep it: a browser would count the same seconds again from its own fetch.
    exchange
        .getResponseHeaders()
        .set(
            "Cache-Control",
            products
                .remainingLifetime(id)
                .map(left -> "max-age=0, s-maxage=" + left.toSeconds())
                .orElse("no-store"));
    if (product.isEmpty()) {
      exchange.sendResponseHeaders(404, -1);
      return;
    }
    byte[] body = json.encode(product.get());
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
  }

  private void rename(HttpExchange exchange, long id) throws IOException {
    byte[] name = exchange.getRequestBody().readNBytes(MAX_NAME_BYTES + 1);
    if (name.length > MAX_NAME_BYTES) {
      exchange.sendResponseHeaders(413, -1);
    } else if (products.find(id).isEmpty()) {
      exchange.sendResponseHeaders(404, -1);
    } else {
      products.rename(id, new String(name, UTF_8));
      exchange.sendResponseHeaders(204, -1);
    }
  }
}
