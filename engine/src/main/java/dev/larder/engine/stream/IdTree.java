package dev.larder.engine.stream;

import dev.larder.store.Allocator;
import dev.larder.store.Memory;
import dev.larder.store.tree.RankedTree;
import dev.larder.store.tree.TreeCursor;
import java.util.function.LongPredicate;

/// A movable view of a tree of items that start with their [StreamId]. It keeps one place in it,
/// which a change makes void.
final class IdTree {
  static final long NONE = 0;

  private final RankedTree tree;
  private final TreeCursor cursor;
  private final LongPredicate precedes = this::precedesSought;
  private long soughtSequence;

  IdTree(Allocator allocator) {
    tree = new RankedTree(allocator, item -> key(Memory.getLong(item)));
    cursor = tree.newCursor();
  }

  IdTree moveTo(long root) {
    tree.moveTo(root);
    return this;
  }

  RankedTree tree() {
    return tree;
  }

  long size() {
    return tree.size();
  }

  long at(long rank) {
    return cursor.seekRank(rank).item();
  }

  long first() {
    return size() == 0 ? NONE : cursor.seekRank(0).item();
  }

  long last() {
    return size() == 0 ? NONE : cursor.seekRank(size() - 1).item();
  }

  /// The first item from `id` on.
  long ceiling(StreamId id) {
    return size() == 0 || seek(id).isAtEnd() ? NONE : cursor.item();
  }

  /// The last item up to `id`.
  long floor(StreamId id) {
    long item = find(id);
    return item != NONE || size() == 0 ? item : previous();
  }

  long find(StreamId id) {
    long item = ceiling(id);
    return item != NONE && StreamId.at(item).equals(id) ? item : NONE;
  }

  /// Goes to an item that is in the tree, and reads fewer others than [#find] would.
  void findItem(long item) {
    soughtSequence = Memory.getLong(item + Long.BYTES);
    cursor.seekItem(item, precedes);
  }

  long next() {
    cursor.next();
    return cursor.isAtEnd() ? NONE : cursor.item();
  }

  long previous() {
    return cursor.previous() ? cursor.item() : NONE;
  }

  void add(long item) {
    StreamId id = StreamId.at(item);
    if (size() == 0) {
      tree.append(item);
    } else if (StreamId.at(last()).isBefore(id)) {
      cursor.next();
      tree.insert(cursor, item);
    } else {
      tree.insert(seek(id), item);
    }
  }

  /// Removes the item that was last given.
  void remove() {
    tree.remove(cursor);
  }

  /// Replaces the item that was last given with one that has its id.
  void replace(long item) {
    tree.replace(cursor, item);
  }

  private TreeCursor seek(StreamId id) {
    soughtSequence = id.sequence();
    return cursor.seek(key(id.millis()), precedes);
  }

  private boolean precedesSought(long item) {
    return Long.compareUnsigned(Memory.getLong(item + Long.BYTES), soughtSequence) < 0;
  }

  /// Orders unsigned numbers as signed ones.
  private static long key(long millis) {
    return millis ^ Long.MIN_VALUE;
  }
}
