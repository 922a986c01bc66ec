package dev.larder.store.table;

import dev.larder.store.Allocator;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;

/// A movable view of a table's root, and of the rows that lead from a hash to its page.
///
///     | rows: 8 | size: 8 | salt: 8 | ownedBytes: 8 | depth: 4 | deepestPages: 4 |
///
/// There are 2^depth rows, each a page's address. A shallower page spans several neighbouring rows.
final class Rows {
  private static final int ROWS = 0;
  private static final int SIZE = ROWS + Long.BYTES;
  private static final int SALT = SIZE + Long.BYTES;
  private static final int OWNED_BYTES = SALT + Long.BYTES;
  private static final int DEPTH = OWNED_BYTES + Long.BYTES;
  private static final int DEEPEST_PAGES = DEPTH + Integer.BYTES;
  static final int ROOT_BYTES = DEEPEST_PAGES + Integer.BYTES;

  private final Allocator allocator;
  private long root;

  Rows(Allocator allocator) {
    this.allocator = allocator;
  }

  void moveTo(long root) {
    this.root = root;
  }

  boolean exist() {
    return start() != 0;
  }

  long size() {
    return Memory.getLong(root + SIZE);
  }

  void addToSize(int change) {
    Memory.putLong(root + SIZE, size() + change);
  }

  long salt() {
    return Memory.getLong(root + SALT);
  }

  long ownedBytes() {
    return Memory.getLong(root + OWNED_BYTES);
  }

  long allocate(long bytes) {
    long block = allocator.allocate(bytes);
    Memory.putLong(root + OWNED_BYTES, ownedBytes() + Allocator.blockBytes(bytes));
    return block;
  }

  void free(long block, long bytes) {
    allocator.free(block, bytes);
    Memory.putLong(root + OWNED_BYTES, ownedBytes() - Allocator.blockBytes(bytes));
  }

  /// An empty page with room for so much, which no row names yet.
  long newPage(int depth, int count, int pairBytes) {
    int bytes = Page.bytesFor(count, pairBytes);
    return Page.create(allocate(bytes), bytes, depth);
  }

  void freePage(long page) {
    free(page, Page.bytes(page));
  }

  int count() {
    return 1 << depth();
  }

  long page(int row) {
    return Memory.getLong(address(row));
  }

  long pageFor(long hash) {
    return page(rowFor(hash));
  }

  /// Whether a row is the first to name its page.
  boolean isHead(int row) {
    return row == 0 || page(row - 1) != page(row);
  }

  /// Makes all the rows that `page` spans around `hash` name it.
  void point(long hash, long page) {
    int span = 1 << (depth() - Page.depth(page));
    int head = rowFor(hash) & -span;
    for (int row = head; row < head + span; row++) {
      Memory.putLong(address(row), page);
    }
  }

  /// Notes that pages of `pageDepth` came or went.
  void countPages(int pageDepth, int change) {
    if (pageDepth == depth()) {
      Memory.putInt(root + DEEPEST_PAGES, Memory.getInt(root + DEEPEST_PAGES) + change);
    }
  }

  /// Makes one row and its page, in an empty root.
  void create(long salt) {
    long page = newPage(0, 0, 0);
    try {
      adopt(allocate(Long.BYTES), 0, 1);
    } catch (MemoryRefusedException e) {
      freePage(page);
      throw e;
    }
    Memory.putLong(root + SALT, salt);
    point(0, page);
  }

  /// Gives a root that was copied from another rows of its own, which name no pages yet.
  void detach() {
    Memory.putLong(root + OWNED_BYTES, 0);
    Memory.putLong(root + ROWS, allocate(bytes()));
  }

  /// Frees the rows, whose pages are gone.
  void destroy() {
    free(start(), bytes());
    Memory.fill(root, ROOT_BYTES, 0);
  }

  void makeRoomFor(int pageDepth) {
    if (pageDepth > depth()) {
      long doubled = allocate(2 * bytes());
      for (int row = 0, rows = 2 * count(); row < rows; row++) {
        Memory.putLong(doubled + (long) row * Long.BYTES, page(row / 2));
      }
      free(start(), bytes());
      adopt(doubled, pageDepth, 0);
    }
  }

  void shrinkToFit() {
    while (Memory.getInt(root + DEEPEST_PAGES) == 0) {
      int rows = count() / 2;
      long halved = allocate(bytes() / 2);
      int deepest = 0;
      for (int row = 0; row < rows; row++) {
        Memory.putLong(halved + (long) row * Long.BYTES, page(2 * row));
        deepest += rows == 1 || page(2 * row) != page(2 * (row ^ 1)) ? 1 : 0;
      }
      free(start(), bytes());
      adopt(halved, depth() - 1, deepest);
    }
  }

  void relocate() {
    Memory.putLong(root + ROWS, allocator.relocate(start(), bytes()));
  }

  /// The first hash of the page after the one that has `hash`, or 0 after the last.
  static long hashAfter(long page, long hash) {
    return (hash | (-1L >>> Page.depth(page))) + 1;
  }

  private int rowFor(long hash) {
    // In two steps, because Java takes a shift by 64 as one by 0.
    return (int) (hash >>> 1 >>> (Long.SIZE - 1 - depth()));
  }

  private void adopt(long start, int depth, int deepestPages) {
    Memory.putLong(root + ROWS, start);
    Memory.putInt(root + DEPTH, depth);
    Memory.putInt(root + DEEPEST_PAGES, deepestPages);
  }

  private int depth() {
    return Memory.getInt(root + DEPTH);
  }

  private long start() {
    return Memory.getLong(root + ROWS);
  }

  private long address(int row) {
    return start() + (long) row * Long.BYTES;
  }

  private long bytes() {
    return (long) count() * Long.BYTES;
  }
}
