package dev.larder.cache.spring;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import io.lettuce.core.internal.HostAndPort;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;

/// Where the server is, and how to tell Lettuce so.
///
/// @param nodes one server, some of a cluster, or the sentinels
record ServerAddresses(
    List<HostAndPort> nodes,
    @Nullable Sentinels sentinels,
    int database,
    Login login,
    @Nullable SslBundle bundle) {
  record Login(@Nullable String username, @Nullable String password) {}

  record Sentinels(String master, Login login) {}

  static IllegalStateException noPrimaryNamed() {
    return new IllegalStateException(
        "Larder's cache cannot follow spring.data.redis.masterreplica. Name the primary in"
            + " spring.data.redis.host, or use Sentinel.");
  }

  List<RedisURI> uris(RedisProperties properties) {
    if (sentinels == null) {
      return nodes.stream()
          .map(node -> secured(at(node).withDatabase(database), login, properties))
          .toList();
    }
    var uri = RedisURI.builder().withSentinelMasterId(sentinels.master()).withDatabase(database);
    for (HostAndPort node : nodes) {
      uri.withSentinel(secured(at(node), sentinels.login(), properties));
    }
    return List.of(secured(uri, login, properties));
  }

  void configureTls(ClientOptions.Builder options) {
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

  private static RedisURI.Builder at(HostAndPort node) {
    return RedisURI.Builder.redis(node.getHostText(), node.getPort());
  }

  private RedisURI secured(RedisURI.Builder uri, Login as, RedisProperties properties) {
    String username = as.username();
    String password = as.password();
    if (password != null && username != null && !username.isEmpty()) {
      uri.withAuthentication(username, password);
    } else if (password != null) {
      uri.withPassword(password.toCharArray());
    }
    Optional.ofNullable(properties.clientName()).ifPresent(uri::withClientName);
    return uri.withSsl(bundle != null || properties.urlAsksForTls()).build();
  }
}
