package dev.larder.cache.spring;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisURI;
import io.lettuce.core.internal.HostAndPort;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.autoconfigure.DataRedisProperties;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;

/// The `spring.data.redis.*` properties, for when no bean says where the server is. Spring Boot
/// makes such a bean only beside Spring Data Redis or a service connection.
record PropertiesDetails(DataRedisProperties properties, ObjectProvider<SslBundles> bundles)
    implements DataRedisConnectionDetails {
  @Override
  public @Nullable String getUsername() {
    return url().isPresent() ? credential(RedisCredentials::getUsername) : properties.getUsername();
  }

  @Override
  public @Nullable String getPassword() {
    return url().isPresent()
        ? credential(given -> given.hasPassword() ? new String(given.getPassword()) : null)
        : properties.getPassword();
  }

  @Override
  public @Nullable SslBundle getSslBundle() {
    String name = properties.getSsl().getBundle();
    if (!properties.getSsl().isEnabled()) {
      return null;
    }
    return name == null || name.isEmpty()
        ? SslBundle.systemDefault()
        : bundles.getObject().getBundle(name);
  }

  @Override
  public Standalone getStandalone() {
    return url()
        .map(url -> Standalone.of(url.getHost(), url.getPort(), url.getDatabase()))
        .orElseGet(
            () ->
                Standalone.of(
                    properties.getHost(), properties.getPort(), properties.getDatabase()));
  }

  @Override
  public @Nullable Sentinel getSentinel() {
    DataRedisProperties.Sentinel sentinel = properties.getSentinel();
    if (sentinel == null) {
      return null;
    }
    String master = requireNonNull(sentinel.getMaster(), "Set spring.data.redis.sentinel.master");
    return new Sentinels(
        getStandalone().getDatabase(),
        master,
        nodes(sentinel.getNodes()),
        sentinel.getUsername(),
        sentinel.getPassword());
  }

  @Override
  public @Nullable Cluster getCluster() {
    DataRedisProperties.Cluster cluster = properties.getCluster();
    return cluster == null || cluster.getNodes() == null ? null : () -> nodes(cluster.getNodes());
  }

  @Override
  public @Nullable MasterReplica getMasterReplica() {
    return properties.getMasterreplica() == null ? null : List::of;
  }

  private record Sentinels(
      int getDatabase,
      String getMaster,
      List<Node> getNodes,
      @Nullable String getUsername,
      @Nullable String getPassword)
      implements Sentinel {}

  private Optional<RedisURI> url() {
    return Optional.ofNullable(properties.getUrl()).map(RedisURI::create);
  }

  @SuppressWarnings(
      "deprecation") // Its successor is newer than the Lettuce that Spring Boot picks.
  private @Nullable String credential(Function<RedisCredentials, @Nullable String> part) {
    RedisCredentials credentials =
        url().orElseThrow().getCredentialsProvider().resolveCredentials().block();
    return credentials == null ? null : part.apply(credentials);
  }

  private static List<Node> nodes(@Nullable List<String> addresses) {
    return Objects.requireNonNullElse(addresses, List.<String>of()).stream()
        .map(HostAndPort::parse)
        .map(address -> new Node(address.getHostText(), address.getPort()))
        .toList();
  }
}
