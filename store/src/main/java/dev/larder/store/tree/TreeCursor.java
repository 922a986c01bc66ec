package dev.larder.store.tree;

import dev.larder.store.LongList;
import java.util.function.LongPredicate;

/// A place in a [RankedTree] that is not empty: at an item, or at the end, after the last.
///
/// Any change to the tree leaves its cursors undefined until they next seek.
public final class TreeCursor {
  /// Only a full root splits, so a tree of this height would have taken over 2^64 insertions.
  private static final int MOST_LEVELS = 14;

  /// A search reads the key of every so many rows, and then those between two of them.
  private static final int WIDE_STRIDE = 8;

  private final RankedTree tree;

  /// The way to the place, by height: each node, and the row taken in it.
  final long[] nodes = new long[MOST_LEVELS];

  final int[] rows = new int[MOST_LEVELS];

  /// The height of the top node.
  int top;

  TreeCursor(RankedTree tree) {
    this.tree = tree;
  }

  public boolean isAtEnd() {
    return rows[0] == Node.rows(nodes[0]);
  }

  public long item() {
    assert !isAtEnd();
    return Node.item(nodes[0], rows[0]);
  }

  /// The number of items before this place.
  public long rank() {
    long rank = 0;
    for (int height = 0; height <= top; height++) {
      rank += Node.itemsBefore(nodes[height], rows[height]);
    }
    return rank;
  }

  /// Goes to the place that has `rank` items before it, from 0 to the tree's size.
  public TreeCursor seekRank(long rank) {
    assert rank >= 0 && rank <= tree.size();
    long node = start();
    long size = tree.size();
    long skipped = rank;
    for (int height = top; height > 0; height--) {
      int row;
      if (skipped <= size / 2) {
        for (row = 0; skipped >= Node.size(node, row) && skipped < size; row++) {
          skipped -= Node.size(node, row);
          size -= Node.size(node, row);
        }
      } else {
        row = Node.rows(node);
        do {
          size -= Node.size(node, --row);
        } while (skipped < size);
        skipped -= size;
      }
      size = Node.size(node, row);
      node = descend(height, node, row);
    }
    nodes[0] = node;
    rows[0] = (int) skipped;
    return this;
  }

  /// Goes past each item with a smaller key, and each with this key that `precedes` accepts.
  public TreeCursor seek(long key, LongPredicate precedes) {
    return seek(key, key, precedes);
  }

  /// Goes past the items that `precedes` accepts, whatever their keys. They must all come first.
  public TreeCursor seek(LongPredicate precedes) {
    return seek(Long.MIN_VALUE, Long.MAX_VALUE, precedes);
  }

  /// As [#seek(long, LongPredicate)] for an item that is in the tree, but reads fewer others.
  public TreeCursor seekItem(long item, LongPredicate precedes) {
    long key = tree.keyOf(item);
    long node = start();
    for (int height = top; height > 0; height--) {
      int row = firstRowAfter(node, height, key, key, precedes);
      node =
          descend(
              height, node, row < Node.rows(node) && Node.item(node, row) == item ? row : row - 1);
    }
    int row = 0;
    while (Node.item(node, row) != item) {
      row++;
      assert row < Node.rows(node) : "the item is not where its order puts it";
    }
    nodes[0] = node;
    rows[0] = row;
    return this;
  }

  /// Steps past `count` items, which exist, and adds them to a list.
  public void collect(int count, LongList items) {
    for (int left = count; left > 0; ) {
      int taken = Math.min(left, Node.rows(nodes[0]) - rows[0]);
      Node.addItems(nodes[0], rows[0], taken, items);
      left -= taken;
      rows[0] += taken - 1;
      next();
    }
  }

  /// Steps from an item to the next, or to the end.
  public void next() {
    assert !isAtEnd();
    if (++rows[0] == Node.rows(nodes[0])) {
      enterNextLeaf();
    }
  }

  /// Steps to the item before, and tells whether there is one. If not, it stays.
  public boolean previous() {
    int height = 0;
    while (rows[height] == 0) {
      if (height++ == top) {
        return false;
      }
    }
    for (rows[height]--; height > 0; height--) {
      nodes[height - 1] = Node.child(nodes[height], rows[height]);
      rows[height - 1] = Node.rows(nodes[height - 1]) - 1;
    }
    return true;
  }

  private TreeCursor seek(long leastKey, long mostKey, LongPredicate precedes) {
    long node = start();
    for (int height = top; height > 0; height--) {
      node = descend(height, node, firstRowAfter(node, height, leastKey, mostKey, precedes) - 1);
    }
    nodes[0] = node;
    rows[0] = firstRowAfter(node, 0, leastKey, mostKey, precedes);
    if (isAtEnd()) {
      enterNextLeaf();
    }
    return this;
  }

  /// The first row whose item is not to be passed. A branch's row 0 is always passed.
  private int firstRowAfter(
      long node, int height, long leastKey, long mostKey, LongPredicate precedes) {
    int low = height == 0 ? 0 : 1;
    int high = Node.rows(node);
    for (int stride = WIDE_STRIDE; stride > 0; stride /= WIDE_STRIDE) {
      int passed = 0;
      int reached = 0;
      // Unlike a binary search's, these loads do not wait for each other, and no branch depends on
      // them.
      for (int row = low + stride - 1; row < high; row += stride) {
        long key = keyAt(node, height, row);
        passed += key < leastKey ? 1 : 0;
        reached += key <= mostKey ? 1 : 0;
      }
      high = Math.min(high, low + (reached + 1) * stride - 1);
      low += passed * stride;
      if (reached - passed > 1) {
        break;
      }
    }
    while (low < high) {
      int row = (low + high) >>> 1;
      long key = keyAt(node, height, row);
      if (key < leastKey || (key <= mostKey && precedes.test(Node.item(node, row)))) {
        low = row + 1;
      } else {
        high = row;
      }
    }
    return low;
  }

  private long keyAt(long node, int height, int row) {
    return height == 0 ? tree.keyOf(Node.item(node, row)) : Node.key(node, row);
  }

  private void enterNextLeaf() {
    int height = 1;
    while (height <= top && rows[height] == Node.rows(nodes[height]) - 1) {
      height++;
    }
    if (height > top) {
      return;
    }
    for (rows[height]++; height > 0; height--) {
      nodes[height - 1] = Node.child(nodes[height], rows[height]);
      rows[height - 1] = 0;
    }
  }

  private long start() {
    long node = tree.topNode();
    top = Node.height(node);
    return node;
  }

  private long descend(int height, long branch, int row) {
    nodes[height] = branch;
    rows[height] = row;
    return Node.child(branch, row);
  }
}
