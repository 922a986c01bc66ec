package dev.larder.server.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import dev.larder.engine.client.Session;
import dev.larder.resp.Legible;
import java.net.InetAddress;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/// What an HTTP request says. Its parameters are in the query, even those of a `POST`.
record Request(HttpExchange exchange) {
  String path() {
    return requireNonNullElse(exchange.getRequestURI().getPath(), "");
  }

  boolean isReading() {
    return List.of("GET", "HEAD").contains(exchange.getRequestMethod());
  }

  /// Empty if it is missing. One that is repeated matches nothing that is expected.
  String header(String name) {
    return String.join(",", exchange.getRequestHeaders().getOrDefault(name, List.of()));
  }

  InetAddress peer() {
    return exchange.getRemoteAddress().getAddress();
  }

  /// The bytes that a parameter [spells][Legible].
  String parameter(String name) {
    return Stream.of(requireNonNullElse(exchange.getRequestURI().getRawQuery(), "").split("&"))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> Legible.bytesOf(URLDecoder.decode(pair.substring(name.length() + 1), UTF_8)))
        .findFirst()
        .orElseThrow(() -> new Refusal(400, "The parameter " + name + " is missing"));
  }

  /// The user and the password, or nothing.
  List<String> credentials() {
    String header = header("Authorization");
    if (header.isEmpty()) {
      return List.of();
    }
    try {
      byte[] pair = Base64.getDecoder().decode(header.replaceFirst("(?i)^Basic +", ""));
      String[] halves = new String(pair, ISO_8859_1).split(":", 2);
      if (halves.length == 2) {
        return List.of(halves[0].isEmpty() ? Session.DEFAULT_USER : halves[0], halves[1]);
      }
    } catch (IllegalArgumentException _) {
      // Not Base64, which is refused like any other form.
    }
    throw new Refusal(401, "Only Basic authentication is supported");
  }
}
