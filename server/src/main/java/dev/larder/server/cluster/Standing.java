package dev.larder.server.cluster;

import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotMap.Node;
import dev.larder.server.cluster.map.SlotMap.Shard;
import dev.larder.server.cluster.map.SlotSet;
import java.util.Optional;
import java.util.function.Function;

/// What a map means for this node.
///
/// @param primary whether its role in replication is that
record Standing(SlotMap map, String id, String tenure, boolean primary) {
  Optional<Shard> shard() {
    return map.shardOf(id);
  }

  /// Whether the map confirms it as its shard's primary.
  boolean leads() {
    return primary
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
    return primary ? SlotSet.NONE : slotsOfShard();
  }

  /// The move under way, if this node leads the shard at one end of it.
  Optional<SlotMap.Move> moveAt(Function<SlotMap.Move, String> end) {
    return map.move()
        .filter(move -> leads() && end.apply(move).equals(shard().orElseThrow().name()));
  }

  boolean isSelf(Node node) {
    return node.id().equals(id);
  }
}
