package dev.larder.store.index;

import dev.larder.store.Allocator;
import dev.larder.store.Memory;

/// A movable view of an index's root, and of the table that leads from a hash to its segment.
///
///     root:   | table: 8 | size: 8 | depth: 4 | deepestSegments: 4 |
///     table:  | row x 2^depth | DueTree with a leaf for each row |
///     row:    | segment: 8 | state: 8 |
///     state:  | hintBase: 47 bits | plainStripes: 8 bits | members: 9 bits |
///
/// `plainStripes` has a bit for each [stripe][Segment#stripeOf] that is known to hold no hint.
///
/// A segment that is shallower than the directory spans several rows. All of them name it, and the
/// first, its head row, holds its other fields and its leaf. An empty index has no table.
final class Directory {
  private static final int TABLE = 0;
  private static final int SIZE = TABLE + Long.BYTES;
  private static final int DEPTH = SIZE + Long.BYTES;
  private static final int DEEPEST_SEGMENTS = DEPTH + Integer.BYTES;
  static final int ROOT_BYTES = DEEPEST_SEGMENTS + Integer.BYTES;

  private static final int ROW_BYTES = 2 * Long.BYTES;
  private static final int STATE = Long.BYTES;
  private static final int MEMBER_BITS = 9;
  private static final int HINT_BASE_SHIFT = MEMBER_BITS + Segment.MOST_STRIPES;
  static final long LATEST_HINT_BASE = -1L >>> HINT_BASE_SHIFT;

  private final Allocator allocator;
  private long root;

  // Copies of the root's fields, since every lookup starts from them.
  private long table;
  private int depth;

  Directory(Allocator allocator) {
    this.allocator = allocator;
  }

  void moveTo(long root) {
    this.root = root;
    table = Memory.getLong(root + TABLE);
    depth = Memory.getInt(root + DEPTH);
  }

  boolean exists() {
    return table != 0;
  }

  long size() {
    return Memory.getLong(root + SIZE);
  }

  int rows() {
    return 1 << depth;
  }

  long tableBytes() {
    return bytesFor(rows());
  }

  int rowFor(long hash) {
    // In two steps, because Java takes a shift by 64 as one by 0.
    return (int) (hash >>> 1 >>> (Long.SIZE - 1 - depth));
  }

  long firstHashOf(int row) {
    return (long) row << 1 << (Long.SIZE - 1 - depth);
  }

  long segmentFor(long hash) {
    return segment(rowFor(hash));
  }

  long segment(int row) {
    return Memory.getLong(address(row));
  }

  int span(long segment) {
    return 1 << (depth - Segment.depth(segment));
  }

  int headFor(long hash, long segment) {
    return rowFor(hash) & -span(segment);
  }

  int members(int head) {
    return (int) state(head) & ((1 << MEMBER_BITS) - 1);
  }

  void countMembers(int head, int change) {
    putState(head, state(head) + change);
    Memory.putLong(root + SIZE, size() + change);
  }

  long hintBase(int head) {
    return state(head) >>> HINT_BASE_SHIFT;
  }

  /// Also forgets which stripes are plain.
  void setState(int head, long hintBase, int members) {
    putState(head, hintBase << HINT_BASE_SHIFT | members);
  }

  boolean isPlain(int head, int stripe) {
    return (state(head) >>> (MEMBER_BITS + stripe) & 1) != 0;
  }

  void setPlain(int head, int stripe, boolean plain) {
    long bit = 1L << (MEMBER_BITS + stripe);
    putState(head, plain ? state(head) | bit : state(head) & ~bit);
  }

  long earliest() {
    return exists() ? DueTree.earliest(tree()) : HashIndex.NEVER;
  }

  long earliest(int head) {
    return DueTree.leaf(tree(), rows(), head);
  }

  void setEarliest(int head, long time) {
    DueTree.set(tree(), rows(), head, time);
  }

  /// The head row of the first segment, from that of `hash` on, that may be due by `limit`; or -1.
  int nextDue(long hash, long limit) {
    return DueTree.nextAtMost(tree(), rows(), headFor(hash, segmentFor(hash)), limit);
  }

  /// Makes the rows from `head` on name `segment`.
  void point(int head, long segment) {
    for (int row = head; row < head + span(segment); row++) {
      Memory.putLong(address(row), segment);
    }
  }

  /// Notes that segments of `segmentDepth` came or went.
  void countSegments(int segmentDepth, int change) {
    if (segmentDepth == depth) {
      Memory.putInt(root + DEEPEST_SEGMENTS, Memory.getInt(root + DEEPEST_SEGMENTS) + change);
    }
  }

  /// Makes an empty index's table, each row of which must then [#point] to a segment of its own.
  void create(int newDepth) {
    adopt(allocator.allocate(bytesFor(1 << newDepth)), newDepth, 1 << newDepth);
    for (int row = 0; row < rows(); row++) {
      setState(row, 0, 0);
      DueTree.seed(tree(), rows(), row, HashIndex.NEVER);
    }
    DueTree.play(tree(), rows());
  }

  /// Frees the table, whose segments are gone.
  void destroy() {
    allocator.free(table, tableBytes());
    Memory.putLong(root + SIZE, 0);
    adopt(0, 0, 0);
  }

  void makeRoomFor(int segmentDepth) {
    if (segmentDepth > depth) {
      resize(segmentDepth);
    }
  }

  void shrinkToFit() {
    if (Memory.getInt(root + DEEPEST_SEGMENTS) == 0) {
      resize(depth - 1);
    }
  }

  void relocate() {
    table = allocator.relocate(table, tableBytes());
    Memory.putLong(root + TABLE, table);
  }

  private void resize(int newDepth) {
    int newRows = 1 << newDepth;
    long newTable = allocator.allocate(bytesFor(newRows));
    long newTree = newTable + (long) newRows * ROW_BYTES;
    boolean doubling = newDepth > depth;
    int deepest = 0;
    for (int row = 0; row < newRows; row++) {
      int source = doubling ? row / 2 : row * 2;
      Memory.copy(address(source), newTable + (long) row * ROW_BYTES, ROW_BYTES);
      DueTree.seed(
          newTree, newRows, row, doubling && row % 2 == 1 ? HashIndex.NEVER : earliest(source));
      deepest += Segment.depth(segment(source)) == newDepth ? 1 : 0;
    }
    DueTree.play(newTree, newRows);
    allocator.free(table, tableBytes());
    adopt(newTable, newDepth, deepest);
  }

  private void adopt(long newTable, int newDepth, int deepestSegments) {
    Memory.putLong(root + TABLE, newTable);
    Memory.putInt(root + DEPTH, newDepth);
    Memory.putInt(root + DEEPEST_SEGMENTS, deepestSegments);
    moveTo(root);
  }

  private long state(int head) {
    return Memory.getLong(address(head) + STATE);
  }

  private void putState(int head, long state) {
    Memory.putLong(address(head) + STATE, state);
  }

  private long address(int row) {
    return table + (long) row * ROW_BYTES;
  }

  private long tree() {
    return address(rows());
  }

  private static long bytesFor(int rows) {
    return (long) rows * ROW_BYTES + DueTree.bytesFor(rows);
  }
}
