package dev.larder.cache.spring;

import static java.util.Objects.requireNonNull;

import dev.larder.cache.spring.ServerAddresses.Login;
import dev.larder.cache.spring.ServerAddresses.Sentinels;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisURI;
import io.lettuce.core.internal.HostAndPort;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/// The `spring.data.redis.*` properties. Spring Boot's own class for them comes only with Spring
/// Data Redis, whose health check would take the application down with its cache.
record RedisProperties(
    @Nullable String url,
    @DefaultValue("localhost") String host,
    @DefaultValue("6379") int port,
    int database,
    @Nullable String username,
    @Nullable String password,
    @Nullable String clientName,
    @DefaultValue Ssl ssl,
    @Nullable Sentinel sentinel,
    @Nullable Group cluster,
    @Nullable Group masterreplica) {
  record Ssl(@Nullable Boolean enabled, @Nullable String bundle) {
    @Nullable SslBundle find(ObjectProvider<SslBundles> bundles) {
      boolean named = StringUtils.hasText(bundle);
      if (!(enabled == null ? named : enabled)) {
        return null;
      }
      return named
          ? bundles.getObject().getBundle(requireNonNull(bundle))
          : SslBundle.systemDefault();
    }
  }

  record Sentinel(
      @Nullable String master,
      @DefaultValue List<String> nodes,
      @Nullable String username,
      @Nullable String password) {}

  record Group(List<String> nodes) {}

  static RedisProperties of(Environment environment) {
    return Binder.get(environment).bindOrCreate("spring.data.redis", RedisProperties.class);
  }

  ServerAddresses addresses(ObjectProvider<SslBundles> bundles) {
    if (masterreplica != null) {
      throw ServerAddresses.noPrimaryNamed();
    }
    RedisURI server =
        url != null
            ? RedisURI.create(url)
            : RedisURI.Builder.redis(host, port).withDatabase(database).build();
    Login login = url != null ? loginIn(server) : new Login(username, password);
    SslBundle bundle = ssl.find(bundles);
    if (sentinel != null) {
      var sentinels =
          new Sentinels(
              requireNonNull(sentinel.master(), "Set spring.data.redis.sentinel.master"),
              new Login(sentinel.username(), sentinel.password()));
      return new ServerAddresses(
          parse(sentinel.nodes()), sentinels, server.getDatabase(), login, bundle);
    }
    if (cluster != null) {
      return new ServerAddresses(parse(cluster.nodes()), null, 0, login, bundle);
    }
    var node = HostAndPort.of(server.getHost(), server.getPort());
    return new ServerAddresses(List.of(node), null, server.getDatabase(), login, bundle);
  }

  boolean urlAsksForTls() {
    return url != null && url.startsWith("rediss:");
  }

  // Its successor is newer than the Lettuce that Spring Boot picks.
  @SuppressWarnings("deprecation")
  private static Login loginIn(RedisURI url) {
    RedisCredentials given = url.getCredentialsProvider().resolveCredentials().block();
    return given == null || !given.hasPassword()
        ? new Login(null, null)
        : new Login(given.getUsername(), new String(given.getPassword()));
  }

  private static List<HostAndPort> parse(List<String> nodes) {
    return nodes.stream().map(HostAndPort::parse).toList();
  }
}
