package dev.larder.cache.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/// The names on the server of everything that belongs to one cache or lock.
public record KeyNames(String id) {
  /// Escapes both parts, so that no name can pose as another, or as a Cluster hash tag.
  public static KeyNames of(String namespace, String name) {
    String escaped = URLEncoder.encode(name, UTF_8);
    return new KeyNames(
        namespace.isEmpty() ? escaped : URLEncoder.encode(namespace, UTF_8) + "/" + escaped);
  }

  public String entry(String keyText) {
    return "larder:cache:" + id + ":" + keyText;
  }

  /// Names bookkeeping. All of it shares a Cluster slot, and a Larder server never evicts it.
  public String pinned(String role) {
    return "larder:pin:{" + id + "}:" + role;
  }
}
