package dev.larder.server.cluster;

import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotMap.Node;
import dev.larder.server.cluster.map.SlotMap.Shard;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.server.settings.HostAndPort;
import java.util.Optional;
import java.util.function.Function;

/// What a map means for this node.
///
/// @param followed its primary, if it is a replica
record Standing(SlotMap map, String id, String tenure, Optional<HostAndPort> followed) {
  Standing with(SlotMap other) {
    return new Standing(other, id, tenure, followed);
  }

  /// Whether its role in replication is that.
  boolean primary() {
    return followed.isEmpty();
  }

  Optional<Shard> shard() {
    return map.shardOf(id);
  }

  /// Whether the map confirms it as its shard's primary.
  boolean leads() {
    return primary()
        && shard()
            .map(Shard::primary)
            .map(Node::identity)
            .filter(named -> named.id().equals(id) && named.tenure().equals(tenure))
            .isPresent();
  }

  SlotSet slotsOfShard() {
    return shard().map(Shard::slots).orElse(SlotSet.NONE);
  }

  /// The slots in which it takes every command.
  SlotSet led() {
    return leads() ? slotsOfShard() : SlotSet.NONE;
  }

  /// The slots in which it takes reads and subscriptions, as a replica.
  SlotSet copied() {
    return primary() ? SlotSet.NONE : slotsOfShard();
  }

  /// The move under way, if this node leads the shard at one end of it.
  Optional<SlotMap.Move> moveAt(Function<SlotMap.Move, String> end) {
    return map.move()
        .filter(move -> leads() && end.apply(move).equals(shard().orElseThrow().name()));
  }

  /// The other node that serves a shard's slots. A primary that was replaced may know its successor
  /// before a map does.
  Optional<Node> otherOwner(Shard shard) {
    return isSelf(shard.primary())
        ? shard.replicas().stream()
            .filter(replica -> followed.filter(replica.address()::matches).isPresent())
            .findAny()
        : Optional.of(shard.primary());
  }

  boolean isSelf(Node node) {
    return node.id().equals(id);
  }
}
