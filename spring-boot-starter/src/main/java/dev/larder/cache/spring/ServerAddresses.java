package dev.larder.cache.spring;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.autoconfigure.DataRedisProperties;
import org.springframework.boot.ssl.SslBundle;

/// Turns Spring Boot's description of the server into Lettuce's.
record ServerAddresses(DataRedisConnectionDetails details, DataRedisProperties properties) {
  List<RedisURI> uris() {
    if (details.getMasterReplica() != null) {
      throw new IllegalStateException(
          "Larder's cache cannot follow spring.data.redis.masterreplica. Name the primary in"
              + " spring.data.redis.host, or use Sentinel.");
    }
    var sentinel = details.getSentinel();
    if (sentinel != null) {
      var uri =
          RedisURI.builder()
              .withSentinelMasterId(sentinel.getMaster())
              .withDatabase(sentinel.getDatabase());
      sentinel
          .getNodes()
          .forEach(
              node ->
                  uri.withSentinel(
                      secured(
                          RedisURI.Builder.redis(node.host(), node.port()),
                          sentinel.getUsername(),
                          sentinel.getPassword())));
      return List.of(secured(uri));
    }
    var cluster = details.getCluster();
    if (cluster != null) {
      return cluster.getNodes().stream()
          .map(node -> secured(RedisURI.Builder.redis(node.host(), node.port())))
          .toList();
    }
    var server = requireNonNull(details.getStandalone());
    return List.of(
        secured(
            RedisURI.Builder.redis(server.getHost(), server.getPort())
                .withDatabase(server.getDatabase())));
  }

  void configureTls(ClientOptions.Builder options) {
    SslBundle bundle = details.getSslBundle();
    if (bundle == null) {
      return;
    }
    var tls =
        SslOptions.builder()
            .keyManager(bundle.getManagers().getKeyManagerFactory())
            .trustManager(bundle.getManagers().getTrustManagerFactory());
    Optional.ofNullable(bundle.getOptions().getCiphers()).ifPresent(tls::cipherSuites);
    Optional.ofNullable(bundle.getOptions().getEnabledProtocols()).ifPresent(tls::protocols);
    options.sslOptions(tls.build());
  }

  private RedisURI secured(RedisURI.Builder uri) {
    return secured(uri, details.getUsername(), details.getPassword());
  }

  private RedisURI secured(
      RedisURI.Builder uri, @Nullable String username, @Nullable String password) {
    if (password != null && username != null && !username.isEmpty()) {
      uri.withAuthentication(username, password);
    } else if (password != null) {
      uri.withPassword(password.toCharArray());
    }
    Optional.ofNullable(properties.getClientName()).ifPresent(uri::withClientName);
    boolean tls =
        details.getSslBundle() != null || String.valueOf(properties.getUrl()).startsWith("rediss:");
    return uri.withSsl(tls).build();
  }
}
