package dev.larder.cache.spring;

import static java.util.Objects.requireNonNull;

import dev.larder.cache.spring.ServerAddresses.Login;
import dev.larder.cache.spring.ServerAddresses.Sentinels;
import io.lettuce.core.internal.HostAndPort;
import java.util.List;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails.Node;

/// The bean by which an application with Spring Data Redis says where the server is, as a service
/// connection does. It outranks the properties.
record ConnectionDetails(ObjectProvider<DataRedisConnectionDetails> bean) {
  Optional<ServerAddresses> addresses() {
    return Optional.ofNullable(bean.getIfAvailable()).map(ConnectionDetails::addressesOf);
  }

  private static ServerAddresses addressesOf(DataRedisConnectionDetails details) {
    if (details.getMasterReplica() != null) {
      throw ServerAddresses.noPrimaryNamed();
    }
    var login = new Login(details.getUsername(), details.getPassword());
    var bundle = details.getSslBundle();
    var sentinel = details.getSentinel();
    if (sentinel != null) {
      var sentinels =
          new Sentinels(
              sentinel.getMaster(), new Login(sentinel.getUsername(), sentinel.getPassword()));
      return new ServerAddresses(
          convert(sentinel.getNodes()), sentinels, sentinel.getDatabase(), login, bundle);
    }
    var cluster = details.getCluster();
    if (cluster != null) {
      return new ServerAddresses(convert(cluster.getNodes()), null, 0, login, bundle);
    }
    var server = requireNonNull(details.getStandalone());
    var node = HostAndPort.of(server.getHost(), server.getPort());
    return new ServerAddresses(List.of(node), null, server.getDatabase(), login, bundle);
  }

  private static List<HostAndPort> convert(List<Node> nodes) {
    return nodes.stream().map(node -> HostAndPort.of(node.host(), node.port())).toList();
  }
}
