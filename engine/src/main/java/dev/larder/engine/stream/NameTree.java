package dev.larder.engine.stream;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.index.KeyRecord;
import dev.larder.store.tree.RankedTree;
import dev.larder.store.tree.TreeCursor;
import java.util.function.LongPredicate;

/// A movable view of a tree of items in order of their names. An item is some fields, and then a
/// [KeyRecord].
final class NameTree {
  static final long NONE = 0;

  private final Allocator allocator;
  private final int fieldBytes;
  private final RankedTree tree;
  private final TreeCursor cursor;
  private final Bytes view = new Bytes();
  private final Bytes sought = new Bytes();
  private final LongPredicate precedes = this::precedesSought;

  NameTree(Allocator allocator, int fieldBytes) {
    this.allocator = allocator;
    this.fieldBytes = fieldBytes;
    tree = new RankedTree(allocator, _ -> 0);
    cursor = tree.newCursor();
  }

  NameTree moveTo(long root) {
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

  /// Valid until the next call of any method.
  Bytes name(long item) {
    return KeyRecord.read(item + fieldBytes, view);
  }

  long bytes(long item) {
    return KeyRecord.end(item + fieldBytes) - item;
  }

  long find(Bytes name) {
    if (size() == 0 || (size() == 1 ? cursor.seekRank(0) : seek(name)).isAtEnd()) {
      return NONE;
    }
    return name(cursor.item()).contentEquals(name) ? cursor.item() : NONE;
  }

  /// Adds an item whose fields are zeros, under a name that is free.
  long add(Bytes name) {
    long item = allocator.allocate(fieldBytes + KeyRecord.bytesFor(name.length()));
    Memory.fill(item, fieldBytes, 0);
    KeyRecord.write(item + fieldBytes, name);
    try {
      if (size() == 0) {
        tree.append(item);
      } else {
        tree.insert(seek(name), item);
      }
    } catch (MemoryRefusedException e) {
      allocator.free(item, bytes(item));
      throw e;
    }
    return item;
  }

  /// Moves an item to an empty tree. If memory is refused, nothing has changed.
  void handOver(long item, NameTree empty) {
    empty.tree.append(item);
    tree.remove(seek(name(item)));
  }

  void delete(long item) {
    tree.remove(seek(name(item)));
    allocator.free(item, bytes(item));
  }

  private boolean precedesSought(long item) {
    return name(item).compare(sought) < 0;
  }

  private TreeCursor seek(Bytes name) {
    sought.moveTo(name.address(), name.length());
    return cursor.seek(precedes);
  }
}
