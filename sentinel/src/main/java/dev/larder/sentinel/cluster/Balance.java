package dev.larder.sentinel.cluster;

import dev.larder.engine.keyspace.Slots;
import dev.larder.server.cluster.map.SlotMap.Move;
import dev.larder.server.cluster.map.SlotMap.Shard;
import dev.larder.server.cluster.map.SlotSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/// Shares the slots out evenly.
final class Balance {
  private Balance() {}

  /// For a new cluster.
  static List<Shard> dealt(List<Shard> shards) {
    int count = shards.size();
    return IntStream.range(0, count)
        .mapToObj(
            n ->
                shards
                    .get(n)
                    .withSlots(
                        SlotSet.range(n * Slots.COUNT / count, (n + 1) * Slots.COUNT / count - 1)))
        .toList();
  }

  /// The moves of the fewest slots after which those that `stay` have all, and as many each.
  static List<Move> moves(List<Shard> shards, Predicate<Shard> stay) {
    List<Shard> fullestFirst =
        shards.stream()
            .filter(stay)
            .sorted(Comparator.comparingInt(shard -> -shard.slots().size()))
            .toList();
    var lacking = new LinkedHashMap<String, Integer>();
    for (int n = 0, count = fullestFirst.size(); n < count; n++) {
      Shard shard = fullestFirst.get(n);
      lacking.put(
          shard.name(),
          Slots.COUNT / count + (n < Slots.COUNT % count ? 1 : 0) - shard.slots().size());
    }
    var moves = new ArrayList<Move>();
    for (Shard source : shards) {
      SlotSet spare =
          source
              .slots()
              .last(Math.max(0, -lacking.getOrDefault(source.name(), -source.slots().size())));
      for (Map.Entry<String, Integer> target : lacking.entrySet()) {
        SlotSet given = spare.last(Math.clamp(target.getValue(), 0, spare.size()));
        if (!given.isEmpty()) {
          moves.add(new Move(source.name(), target.getKey(), given));
          target.setValue(target.getValue() - given.size());
          spare = spare.minus(given);
        }
      }
    }
    return List.copyOf(moves);
  }
}
