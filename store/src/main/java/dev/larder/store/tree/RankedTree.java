package dev.larder.store.tree;

import dev.larder.store.Allocator;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import java.util.function.LongUnaryOperator;

/// A movable view of a sequence of items, in order of a signed 64-bit key that each one holds. The
/// owner orders the items that share a key, through the predicates that it gives to a [TreeCursor].
///
/// The tree refers to its items; allocating and freeing them is up to its owner.
public final class RankedTree {
  /// The size of the root, which the owner provides. All zeros is an empty tree.
  public static final int ROOT_BYTES = 2 * Long.BYTES;

  private static final int TOP_NODE = 0;
  private static final int SIZE = TOP_NODE + Long.BYTES;

  /// Neighbours merge only if that leaves some room, so that a split does not soon undo it.
  private static final int MOST_MERGED_ROWS = Node.CAPACITY - 8;

  private final Allocator allocator;
  private final LongUnaryOperator keyOf;
  private final TreeCursor own = new TreeCursor(this);
  private long root;

  /// @param keyOf reads an item's key
  public RankedTree(Allocator allocator, LongUnaryOperator keyOf) {
    this.allocator = allocator;
    this.keyOf = keyOf;
  }

  public RankedTree moveTo(long newRoot) {
    root = newRoot;
    return this;
  }

  /// A cursor on whichever tree this view is at when it seeks.
  public TreeCursor newCursor() {
    return new TreeCursor(this);
  }

  public long size() {
    return Memory.getLong(root + SIZE);
  }

  /// For prefetching, in a tree of a few items: adds its node at step 0, and its items at step 1.
  public void addReads(int step, LongList lines) {
    if (size() > 0 && step == 0) {
      lines.add(topNode());
    } else if (size() > 0) {
      Node.addItems(topNode(), 0, Node.rows(topNode()), lines);
    }
  }

  /// Adds an item that comes after all others. The tree may be empty.
  public void append(long item) {
    if (size() == 0) {
      setTopNode(Node.allocate(allocator, 0));
    }
    insert(own.seekRank(size()), item);
  }

  /// Adds an item before the cursor's.
  public void insert(TreeCursor at, long item) {
    makeRoom(at);
    Node.insertRow(at.nodes[0], at.rows[0]);
    Node.setItem(at.nodes[0], at.rows[0], item);
    count(at, 1);
    noteChange(at, 0);
  }

  /// Removes the cursor's item, which need not be readable any more. Never fails for lack of
  /// memory.
  public void remove(TreeCursor at) {
    removeRows(at, 1);
  }

  /// Removes from the cursor's item on, `most` items or as many as its leaf holds, into a list.
  public void removeSome(TreeCursor at, long most, LongList removed) {
    int count = (int) Math.min(most, Node.rows(at.nodes[0]) - at.rows[0]);
    Node.addItems(at.nodes[0], at.rows[0], count, removed);
    removeRows(at, count);
  }

  /// Puts an item in place of the cursor's. It may be the same, with a new key that keeps the
  /// order.
  public void replace(TreeCursor at, long item) {
    Node.setItem(at.nodes[0], at.rows[0], item);
    noteChange(at, 0);
  }

  /// Allocates what [#move] needs, and keeps both cursors in their places.
  public void prepareMove(TreeCursor from, TreeCursor to) {
    if (isFull(to.nodes[0])) {
      long rank = from.rank();
      makeRoom(to);
      from.seekRank(rank);
    }
  }

  /// Moves an item, whose key may have changed since [#prepareMove], to before another.
  public void move(TreeCursor from, TreeCursor to) {
    insert(to, from.item());
    if (from.nodes[0] == to.nodes[0] && from.rows[0] >= to.rows[0]) {
      from.rows[0]++;
    }
    remove(from);
  }

  /// Frees the last leaf, and adds its items to a list. It reads no item. Once begun, nothing else
  /// may use the tree until it is empty.
  public void dismantle(LongList items) {
    own.seekRank(size());
    int count = Node.rows(own.nodes[0]);
    Node.addItems(own.nodes[0], 0, count, items);
    count(own, -count);
    Node.removeRows(own.nodes[0], 0, count);
    freeEmptyNodes(own);
  }

  /// Passes the leaf that holds `rank`, the nodes above it and its items through the allocator's
  /// compaction. Returns the rank to go on from, or 0 after the last leaf.
  public long relocate(long rank, LongUnaryOperator relocator) {
    if (rank >= size()) {
      return 0;
    }
    own.seekRank(rank);
    for (int height = own.top; height >= 0; height--) {
      own.nodes[height] = allocator.relocate(own.nodes[height], Node.bytes(own.nodes[height]));
      if (height == own.top) {
        setTopNode(own.nodes[height]);
      } else {
        Node.setChild(own.nodes[height + 1], own.rows[height + 1], own.nodes[height]);
      }
    }
    long next = rank - own.rows[0] + Node.rows(own.nodes[0]);
    for (own.rows[0] = 0; !own.isAtEnd(); own.rows[0]++) {
      replace(own, relocator.applyAsLong(own.item()));
    }
    return next == size() ? 0 : next;
  }

  /// The memory that the tree takes, without its items. It reads no leaf but a lone one.
  public long overheadBytes() {
    return size() == 0 ? 0 : bytesBelow(topNode());
  }

  public long nodeCount() {
    return size() == 0 ? 0 : nodesFrom(topNode());
  }

  long topNode() {
    return Memory.getLong(root + TOP_NODE);
  }

  long keyOf(long item) {
    return keyOf.applyAsLong(item);
  }

  /// Splits one node at a time, from the top, so that the tree is valid whenever memory is refused.
  private void makeRoom(TreeCursor at) {
    while (isFull(at.nodes[0])) {
      long rank = at.rank();
      int height = 0;
      while (height < at.top && isFull(at.nodes[height + 1])) {
        height++;
      }
      // Growth at either end of the tree tends to go on, so it leaves full nodes behind.
      int kept = rank == size() ? Node.CAPACITY - 1 : rank == 0 ? 1 : Node.CAPACITY / 2;
      if (height == at.top) {
        addTopNode();
      } else {
        split(at.nodes[height + 1], at.rows[height + 1], kept);
      }
      at.seekRank(rank);
    }
  }

  private void addTopNode() {
    long branch = Node.allocate(allocator, Node.height(topNode()) + 1);
    Node.insertRow(branch, 0);
    describe(branch, 0, topNode());
    setTopNode(branch);
  }

  private void split(long branch, int row, int keptRows) {
    long left = Node.child(branch, row);
    long right = Node.allocate(allocator, Node.height(left));
    Node.moveTail(left, keptRows, right);
    Node.insertRow(branch, row + 1);
    describe(branch, row + 1, right);
    Node.setSize(branch, row, Node.size(branch, row) - Node.size(branch, row + 1));
  }

  private void describe(long branch, int row, long child) {
    Node.setChild(branch, row, child);
    Node.setSize(branch, row, Node.itemsBefore(child, Node.rows(child)));
    Node.setItem(branch, row, Node.item(child, 0));
    Node.setKey(branch, row, keyOf(Node.item(child, 0)));
  }

  private void removeRows(TreeCursor at, int count) {
    Node.removeRows(at.nodes[0], at.rows[0], count);
    count(at, -count);
    int height = freeEmptyNodes(at);
    if (height > at.top) {
      return;
    }
    noteChange(at, height);
    for (; height < at.top && Node.rows(at.nodes[height]) <= Node.CAPACITY / 2; height++) {
      long branch = at.nodes[height + 1];
      int row = at.rows[height + 1];
      if (!tryMerge(branch, row) && !tryMerge(branch, row - 1) && Node.rows(branch) > 1) {
        break;
      }
    }
    for (long top = topNode(); Node.height(top) > 0 && Node.rows(top) == 1; top = topNode()) {
      setTopNode(Node.child(top, 0));
      free(top);
    }
  }

  /// Returns the height of the lowest node that remains on the cursor's way.
  private int freeEmptyNodes(TreeCursor at) {
    int height = 0;
    for (; height <= at.top && Node.rows(at.nodes[height]) == 0; height++) {
      free(at.nodes[height]);
      if (height == at.top) {
        setTopNode(0);
      } else {
        Node.removeRows(at.nodes[height + 1], at.rows[height + 1], 1);
      }
    }
    return height;
  }

  /// Merges the child at `row` with the next, if there are both and they fit.
  private boolean tryMerge(long branch, int row) {
    if (row < 0 || row + 1 >= Node.rows(branch)) {
      return false;
    }
    long left = Node.child(branch, row);
    long right = Node.child(branch, row + 1);
    if (Node.rows(left) + Node.rows(right) > MOST_MERGED_ROWS) {
      return false;
    }
    Node.moveTail(right, 0, left);
    Node.setSize(branch, row, Node.size(branch, row) + Node.size(branch, row + 1));
    Node.removeRows(branch, row + 1, 1);
    free(right);
    return true;
  }

  /// The cursor's row at this height has changed. If it is its node's first, tells those above.
  private void noteChange(TreeCursor at, int changedHeight) {
    for (int height = changedHeight; height < at.top && at.rows[height] == 0; height++) {
      long first = Node.item(at.nodes[height], 0);
      Node.setItem(at.nodes[height + 1], at.rows[height + 1], first);
      Node.setKey(at.nodes[height + 1], at.rows[height + 1], keyOf(first));
    }
  }

  private void count(TreeCursor at, int change) {
    for (int height = 1; height <= at.top; height++) {
      Node.setSize(
          at.nodes[height], at.rows[height], Node.size(at.nodes[height], at.rows[height]) + change);
    }
    Memory.putLong(root + SIZE, size() + change);
  }

  private void setTopNode(long node) {
    Memory.putLong(root + TOP_NODE, node);
  }

  private void free(long node) {
    allocator.free(node, Node.bytes(node));
  }

  private static boolean isFull(long node) {
    return Node.rows(node) == Node.CAPACITY;
  }

  private static long nodesFrom(long node) {
    long nodes = 1;
    for (int row = 0; Node.height(node) > 0 && row < Node.rows(node); row++) {
      nodes += nodesFrom(Node.child(node, row));
    }
    return nodes;
  }

  private static long bytesBelow(long node) {
    long bytes = Allocator.blockBytes(Node.bytes(node));
    int height = Node.height(node);
    for (int row = 0; height > 0 && row < Node.rows(node); row++) {
      bytes += height == 1 ? Node.LEAF_BYTES : bytesBelow(Node.child(node, row));
    }
    return bytes;
  }
}
