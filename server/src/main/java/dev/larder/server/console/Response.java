package dev.larder.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;

/// An answer, which is sent with the headers that keep other pages from using it.
final class Response {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  private final int status;
  private final String type;
  private final byte[] body;

  Response(int status, String type, byte[] body) {
    this.status = status;
    this.type = type;
    this.body = body;
  }

  static Response text(int status, String text) {
    return new Response(status, "text/plain", text.getBytes(UTF_8));
  }

  static Response metrics(String text) {
    return new Response(200, "text/plain; version=0.0.4", text.getBytes(UTF_8));
  }

  static Response json(JsonElement json) {
    return new Response(200, "application/json", json.toString().getBytes(UTF_8));
  }

  void send(HttpExchange exchange) throws IOException {
    var headers = exchange.getResponseHeaders();
    headers.set("Content-Type", type + "; charset=utf-8");
    headers.set("Content-Security-Policy", POLICY);
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Cross-Origin-Resource-Policy", "same-origin");
    headers.set("Cache-Control", "no-store");
    // The page has its own form, and a challenge would make the browser show another.
    if (status == 401 && new Request(exchange).header(Door.PAGE_HEADER).isEmpty()) {
      headers.set("WWW-Authenticate", "Basic realm=\"Larder\", charset=\"UTF-8\"");
    }
    boolean withBody = !exchange.getRequestMethod().equals("HEAD");
    exchange.sendResponseHeaders(status, withBody ? body.length : -1);
    if (withBody) {
      exchange.getResponseBody().write(body);
    }
  }
}
