package dev.larder.server.cluster;

import dev.larder.engine.keyspace.Slots;
import dev.larder.resp.RespWriter;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotMap.Node;
import dev.larder.server.cluster.map.SlotMap.Shard;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.server.settings.ClusterSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Describes a map in the forms that Redis Cluster's clients read.
///
/// @param self how to describe this node while no map has it
/// @param offset this node's replication offset. Those of the others are not known here.
/// @param tls whether the client that asks uses TLS, and so needs the ports for that
record Topology(Standing standing, ClusterSettings settings, Node self, long offset, boolean tls) {
  /// How clients are to reach a node; or nothing, for the host that they used for this one.
  static Optional<String> endpoint(Node node, ClusterSettings settings) {
    String hostname = node.identity().hostname();
    return switch (settings.endpointType) {
      case "hostname" -> Optional.of(hostname.isEmpty() ? "?" : hostname);
      case "ip" -> Optional.of(node.announced(false).host());
      default -> Optional.empty();
    };
  }

  String info() {
    SlotMap map = standing.map();
    int assigned = map.shards().isEmpty() ? 0 : Slots.COUNT;
    int failed =
        map.shards().stream()
            .filter(shard -> shard.primary().down())
            .mapToInt(shard -> shard.slots().size())
            .sum();
    boolean serving = standing.shard().isPresent() && (standing.leads() || !standing.primary());
    return Stream.of(
            "state:" + (serving ? "ok" : "fail"),
            "slots_assigned:" + assigned,
            "slots_ok:" + (assigned - failed),
            "slots_pfail:0",
            "slots_fail:" + failed,
            "known_nodes:"
                + shardsWithSelf().stream().mapToInt(shard -> shard.nodes().size()).sum(),
            "size:" + map.shards().stream().filter(shard -> !shard.slots().isEmpty()).count(),
            "current_epoch:" + map.epoch(),
            "my_epoch:" + map.epoch())
        .map(field -> "cluster_" + field + "\r\n")
        .collect(Collectors.joining());
  }

  String nodes() {
    return shardsWithSelf().stream()
        .flatMap(shard -> shard.nodes().stream().map(node -> line(shard, node) + "\n"))
        .collect(Collectors.joining());
  }

  /// A node's line in `CLUSTER NODES`. There is no bus, so it has no port and no pings.
  String line(Shard shard, Node node) {
    boolean primary = node.equals(shard.primary());
    String hostname = node.identity().hostname();
    var words =
        new ArrayList<>(
            List.of(
                node.id(),
                node.announced(tls) + "@0" + (hostname.isEmpty() ? "" : "," + hostname),
                (standing.isSelf(node) ? "myself," : "")
                    + (primary ? "master" : "slave")
                    + (node.down() ? ",fail" : ""),
                primary ? "-" : shard.primary().id(),
                "0 0 " + standing.map().epoch(),
                node.down() ? "disconnected" : "connected"));
    if (primary) {
      shard.slots().ranges().forEach(range -> words.add(range.toString()));
    }
    return String.join(" ", words);
  }

  void writeSlots(RespWriter reply) {
    var owners = new TreeMap<SlotSet.Range, Shard>(Comparator.comparingInt(SlotSet.Range::first));
    standing
        .map()
        .shards()
        .forEach(shard -> shard.slots().ranges().forEach(range -> owners.put(range, shard)));
    reply.array(owners.size());
    owners.forEach(
        (range, shard) -> {
          List<Node> replicas = shard.replicas().stream().filter(node -> !node.down()).toList();
          reply.array(3L + replicas.size());
          writeRange(reply, range);
          writeContact(reply, shard.primary());
          replicas.forEach(node -> writeContact(reply, node));
        });
  }

  void writeShards(RespWriter reply) {
    List<Shard> shards = shardsWithSelf();
    reply.array(shards.size());
    for (Shard shard : shards) {
      List<SlotSet.Range> ranges = shard.slots().ranges();
      reply.map(2);
      reply.bulk("slots");
      reply.array(2L * ranges.size());
      ranges.forEach(range -> writeRange(reply, range));
      reply.bulk("nodes");
      reply.array(shard.nodes().size());
      shard.nodes().forEach(node -> writeDetails(reply, shard, node));
    }
  }

  private List<Shard> shardsWithSelf() {
    Stream<Shard> alone =
        standing.shard().isPresent()
            ? Stream.empty()
            : Stream.of(new Shard("", SlotSet.NONE, List.of(self)));
    return Stream.concat(standing.map().shards().stream(), alone).toList();
  }

  private static void writeRange(RespWriter reply, SlotSet.Range range) {
    reply.integer(range.first());
    reply.integer(range.last());
  }

  private void writeContact(RespWriter reply, Node node) {
    var otherNames =
        new TreeMap<>(
            Map.of("ip", node.announced(tls).host(), "hostname", node.identity().hostname()));
    otherNames.remove(settings.endpointType);
    otherNames.values().removeIf(String::isEmpty);
    reply.array(4);
    endpoint(node, settings).ifPresentOrElse(reply::bulk, reply::nil);
    reply.integer(node.announced(tls).port());
    reply.bulk(node.id());
    writeFields(reply, otherNames);
  }

  private void writeDetails(RespWriter reply, Shard shard, Node node) {
    var fields = new LinkedHashMap<String, Object>();
    fields.put("id", node.id());
    for (boolean secure : node.hasTwoPorts() ? List.of(false, true) : List.of(tls)) {
      fields.put(secure ? "tls-port" : "port", node.announced(secure).port());
    }
    fields.put("ip", node.announced(tls).host());
    fields.put("endpoint", endpoint(node, settings).orElse(""));
    if (!node.identity().hostname().isEmpty()) {
      fields.put("hostname", node.identity().hostname());
    }
    fields.put("role", node.equals(shard.primary()) ? "master" : "replica");
    fields.put("replication-offset", standing.isSelf(node) ? offset : 0);
    fields.put("health", node.down() ? "fail" : "online");
    writeFields(reply, fields);
  }

  private static void writeFields(RespWriter reply, Map<String, ?> fields) {
    reply.map(fields.size());
    fields.forEach(
        (name, value) -> {
          reply.bulk(name);
          if (value instanceof Number number) {
            reply.integer(number.longValue());
          } else {
            reply.bulk(String.valueOf(value));
          }
        });
  }
}
