package dev.larder.store.tree;

import dev.larder.store.Allocator;
import dev.larder.store.LongList;
import dev.larder.store.Memory;

/// A table of up to [#CAPACITY] rows, stored column by column so that a search reads few cache
/// lines.
///
///     0      4        8
///     | rows | height | items | keys | sizes | children |
///
/// A leaf has height 0 and only the first column. In a branch each row describes a child: its first
/// item, that item's key, and the number of items below it.
final class Node {
  static final int CAPACITY = 63;

  private static final int ROWS = 0;
  private static final int HEIGHT = ROWS + Integer.BYTES;
  private static final int COLUMN_BYTES = CAPACITY * Long.BYTES;
  private static final int ITEMS = HEIGHT + Integer.BYTES;
  private static final int KEYS = ITEMS + COLUMN_BYTES;
  private static final int SIZES = KEYS + COLUMN_BYTES;
  private static final int CHILDREN = SIZES + COLUMN_BYTES;
  static final int LEAF_BYTES = ITEMS + COLUMN_BYTES;
  static final int BRANCH_BYTES = CHILDREN + COLUMN_BYTES;

  private Node() {}

  static long allocate(Allocator allocator, int height) {
    long node = allocator.allocate(height == 0 ? LEAF_BYTES : BRANCH_BYTES);
    Memory.putInt(node + ROWS, 0);
    Memory.putInt(node + HEIGHT, height);
    return node;
  }

  static int bytes(long node) {
    return height(node) == 0 ? LEAF_BYTES : BRANCH_BYTES;
  }

  static int rows(long node) {
    return Memory.getInt(node + ROWS);
  }

  static int height(long node) {
    return Memory.getInt(node + HEIGHT);
  }

  static long item(long node, int row) {
    return Memory.getLong(cell(node, ITEMS, row));
  }

  static void addItems(long node, int firstRow, int count, LongList items) {
    items.addFrom(cell(node, ITEMS, firstRow), count);
  }

  static long key(long branch, int row) {
    return Memory.getLong(cell(branch, KEYS, row));
  }

  static long size(long branch, int row) {
    return Memory.getLong(cell(branch, SIZES, row));
  }

  static long child(long branch, int row) {
    return Memory.getLong(cell(branch, CHILDREN, row));
  }

  /// The number of items below a node's first `rows` rows.
  static long itemsBefore(long node, int rows) {
    if (height(node) == 0) {
      return rows;
    }
    long items = 0;
    for (int row = 0; row < rows; row++) {
      items += size(node, row);
    }
    return items;
  }

  static void setItem(long node, int row, long item) {
    Memory.putLong(cell(node, ITEMS, row), item);
  }

  static void setKey(long branch, int row, long key) {
    Memory.putLong(cell(branch, KEYS, row), key);
  }

  static void setSize(long branch, int row, long size) {
    Memory.putLong(cell(branch, SIZES, row), size);
  }

  static void setChild(long branch, int row, long child) {
    Memory.putLong(cell(branch, CHILDREN, row), child);
  }

  /// Adds a row of undefined content to a node that is not full.
  static void insertRow(long node, int row) {
    int rows = rows(node);
    copyRows(node, row, node, row + 1, rows - row);
    Memory.putInt(node + ROWS, rows + 1);
  }

  static void removeRows(long node, int first, int count) {
    int rows = rows(node) - count;
    copyRows(node, first + count, node, first, rows - first);
    Memory.putInt(node + ROWS, rows);
  }

  /// Moves the rows from `first` on to the end of another node.
  static void moveTail(long node, int first, long target) {
    int count = rows(node) - first;
    copyRows(node, first, target, rows(target), count);
    Memory.putInt(target + ROWS, rows(target) + count);
    Memory.putInt(node + ROWS, first);
  }

  private static void copyRows(long from, int fromRow, long to, int toRow, int count) {
    assert toRow + count <= CAPACITY;
    for (int column = bytes(from) - COLUMN_BYTES;
        column >= ITEMS && count > 0;
        column -= COLUMN_BYTES) {
      Memory.move(cell(from, column, fromRow), cell(to, column, toRow), (long) count * Long.BYTES);
    }
  }

  private static long cell(long node, int column, int row) {
    return node + column + (long) row * Long.BYTES;
  }
}
