package dev.larder.engine.stream;

import dev.larder.engine.keyspace.ValueType;
import dev.larder.store.Allocator;

/// The compactor's way through a stream: its blocks, its groups, and then the parts of each group.
///
/// A cursor is a group's number, a tree's number and a rank in that tree. Group 0 is the stream
/// itself.
final class StreamRelocation {
  private static final int RANK_BITS = 32;
  private static final int TREE_BITS = 16;
  private static final int MOST_NUMBER = (1 << TREE_BITS - 1) - 1;

  /// Moving a consumer rewrites each of its pending entries, so one with more stays until it has
  /// fewer.
  private static final int MOST_PENDING_TO_MOVE = 1024;

  private static final int TREES_BEFORE_CONSUMERS = 2;

  private final Allocator allocator;
  private final GroupView group;

  StreamRelocation(Allocator allocator) {
    this.allocator = allocator;
    group = new GroupView(allocator);
  }

  /// As [ValueType#relocate].
  long advance(StreamView stream, long cursor) {
    long number = cursor >>> (RANK_BITS + TREE_BITS);
    int tree = (char) (cursor >>> RANK_BITS);
    long rank = Integer.toUnsignedLong((int) cursor);
    if (number > Math.min(stream.groups.size(), MOST_NUMBER)) {
      return ValueType.START;
    }
    long trees = TREES_BEFORE_CONSUMERS;
    if (number == 0) {
      rank = relocateInStream(stream, tree, rank);
    } else {
      trees += group.moveTo(stream.groups.at(number - 1)).consumers.size();
      rank = tree < trees ? relocateInGroup(tree, rank) : 0;
    }
    if (rank == 0 && ++tree >= Math.min(trees, MOST_NUMBER)) {
      tree = 0;
      number++;
    }
    return (number << TREE_BITS | tree) << RANK_BITS | rank;
  }

  private long relocateInStream(StreamView stream, int tree, long rank) {
    return tree == 0
        ? stream
            .blocks
            .tree()
            .relocate(rank, block -> allocator.relocate(block, Block.capacity(block)))
        : stream
            .groups
            .tree()
            .relocate(rank, item -> allocator.relocate(item, stream.groups.bytes(item)));
  }

  private long relocateInGroup(int tree, long rank) {
    return switch (tree) {
      case 0 -> group.consumers.tree().relocate(rank, this::relocateConsumer);
      case 1 -> group.pending.tree().relocate(rank, this::relocatePending);
      default ->
          group
              .pendingOf(group.consumers.at(tree - TREES_BEFORE_CONSUMERS))
              .tree()
              .relocate(rank, item -> item);
    };
  }

  private long relocateConsumer(long consumer) {
    if (group.pendingOf(consumer).size() > MOST_PENDING_TO_MOVE) {
      return consumer;
    }
    long moved = allocator.relocate(consumer, group.consumers.bytes(consumer));
    IdTree owned = group.pendingOf(moved);
    for (long item = moved == consumer ? IdTree.NONE : owned.first();
        item != IdTree.NONE;
        item = owned.next()) {
      Pending.setConsumer(item, moved);
    }
    return moved;
  }

  private long relocatePending(long item) {
    IdTree owned = group.pendingOf(Pending.consumer(item));
    owned.find(StreamId.at(item));
    long moved = allocator.relocate(item, Pending.BYTES);
    owned.replace(moved);
    return moved;
  }
}
