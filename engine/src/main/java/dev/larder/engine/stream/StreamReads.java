package dev.larder.engine.stream;

import dev.larder.engine.keyspace.ValueType;
import dev.larder.store.Allocator;
import dev.larder.store.LongList;
import dev.larder.store.Prefetcher;

/// The prefetcher's way into a stream. It knows no id or name, so it goes only where there is next
/// to no choice. Those are the small streams, which are seldom in the processor's cache.
final class StreamReads {
  private static final int MOST_BLOCKS = 2;
  private static final int MOST_BLOCK_BYTES = 512;
  private static final int MOST_PENDING = 16;

  private final GroupView group;

  StreamReads(Allocator allocator) {
    group = new GroupView(allocator);
  }

  /// As [ValueType#addReads].
  boolean add(StreamView stream, int step, LongList lines) {
    if (stream.blocks.size() > MOST_BLOCKS) {
      return false;
    }
    boolean moreOfBlocks = addOfBlocks(stream.blocks, step, lines);
    return addOfGroup(stream.groups, step, lines) || moreOfBlocks;
  }

  private static boolean addOfBlocks(IdTree blocks, int step, LongList lines) {
    if (step < 2) {
      blocks.tree().addReads(step, lines);
    } else if (step == 2 && blocks.size() > 0) {
      long block = blocks.last();
      long bytes = Math.min(Block.bytes(block), MOST_BLOCK_BYTES);
      Prefetcher.addLines(Block.end(block) - bytes, bytes, lines);
    }
    return step < 2;
  }

  private boolean addOfGroup(NameTree groups, int step, LongList lines) {
    if (groups.size() != 1) {
      return false;
    }
    if (step < 2) {
      groups.tree().addReads(step, lines);
      return true;
    }
    group.moveTo(groups.at(0));
    if (step < 4 && group.pending.size() <= MOST_PENDING) {
      group.pending.tree().addReads(step - 2, lines);
    }
    if (group.consumers.size() == 1 && step < 4) {
      group.consumers.tree().addReads(step - 2, lines);
    } else if (group.consumers.size() == 1) {
      group.pendingOf(group.consumers.at(0)).tree().addReads(0, lines);
    }
    return step < 4;
  }
}
