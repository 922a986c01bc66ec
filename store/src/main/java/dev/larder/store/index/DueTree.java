package dev.larder.store.index;

import dev.larder.store.Memory;

/// A tournament of times: each node holds the earlier of its two children. Node 1 is the root, and
/// `leaves` is a power of two.
final class DueTree {
  static final int NO_LEAF = -1;

  private DueTree() {}

  static long bytesFor(int leaves) {
    return 2L * leaves * Long.BYTES;
  }

  static long earliest(long tree) {
    return node(tree, 1);
  }

  static long leaf(long tree, int leaves, int leaf) {
    return node(tree, leaves + leaf);
  }

  static void set(long tree, int leaves, int leaf, long time) {
    long winner = time;
    for (int node = leaves + leaf; node(tree, node) != winner; node /= 2) {
      putNode(tree, node, winner);
      if (node == 1) {
        return;
      }
      winner = Math.min(winner, node(tree, node ^ 1));
    }
  }

  /// Writes a leaf of a new tree. [#play] completes the tree once all are written.
  static void seed(long tree, int leaves, int leaf, long time) {
    putNode(tree, leaves + leaf, time);
  }

  static void play(long tree, int leaves) {
    for (int node = leaves - 1; node > 0; node--) {
      putNode(tree, node, Math.min(node(tree, 2 * node), node(tree, 2 * node + 1)));
    }
  }

  /// The first leaf at or after `from` whose time is `limit` or earlier.
  static int nextAtMost(long tree, int leaves, int from, long limit) {
    int node = leaves + from;
    while (node(tree, node) > limit) {
      // On to the subtree just right of this one.
      node++;
      node >>>= Integer.numberOfTrailingZeros(node);
      if (node == 1) {
        return NO_LEAF;
      }
    }
    while (node < leaves) {
      node = node(tree, 2 * node) <= limit ? 2 * node : 2 * node + 1;
    }
    return node - leaves;
  }

  private static long node(long tree, int node) {
    return Memory.getLong(tree + (long) node * Long.BYTES);
  }

  private static void putNode(long tree, int node, long time) {
    Memory.putLong(tree + (long) node * Long.BYTES, time);
  }
}
