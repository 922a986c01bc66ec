package dev.larder.sentinel.cluster;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Shard;
import dev.larder.server.cluster.map.NodeLink;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.security.Tls;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;

/// Reaches the nodes of a shard, with the password that the sentinels have for it.
record Dialler(Supplier<Optional<Tls.Outgoing>> tls, String sourceAddress) {
  private static final int LEAST_TIMEOUT_MILLIS = 1000;

  NodeLink dial(Shard shard, Address node) throws IOException {
    var link = new NodeLink();
    try {
      int timeoutMillis = Math.max(LEAST_TIMEOUT_MILLIS, shard.options().downAfterMillis());
      link.open(
          node.asHostAndPort(),
          new NodeLink.Pass(
              tls.get(), shard.options().credentials(), timeoutMillis, sourceAddress));
      return link;
    } catch (IOException e) {
      link.close();
      throw e;
    }
  }

  Report askPrimary(Shard shard) throws IOException {
    try (NodeLink link = dial(shard, shard.announced())) {
      return report(link);
    } catch (IOException e) {
      throw new IOException(shard.announced() + ": " + e.getMessage(), e);
    }
  }

  SlotMap askForMap(Shard shard, Address node) throws IOException {
    try (NodeLink link = dial(shard, node)) {
      return SlotMap.parse(link.call("CLUSTER", "GETMAP").asText());
    }
  }

  static Report report(NodeLink link) throws IOException {
    try {
      return Report.parse(link.call("CLUSTER", "REPORT").asText());
    } catch (IllegalArgumentException e) {
      throw new IOException("its report is malformed", e);
    }
  }
}
