package dev.larder.store.table;

import dev.larder.store.Allocator;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import java.util.random.RandomGenerator;

/// Visits the pairs and blocks of a [PackedTable] a few at a time.
///
/// Each step takes a cursor and returns the next. A walk starts at [#START] and is over when that
/// comes back.
public final class TableWalker {
  public static final long START = 0;

  /// A cursor is the top 48 bits of a hash, which even a JavaScript number can hold.
  private static final int CURSOR_SHIFT = 16;

  private static final int PAGES_PER_STEP = 32;

  private final Allocator allocator;
  private final Rows rows;
  private final LongList pairs = new LongList();

  TableWalker(Allocator allocator, Rows rows) {
    this.allocator = allocator;
    this.rows = rows;
  }

  /// Adds whole pages, until they come to `wanted` pairs. A walk meets each pair that stays
  /// throughout; more than once only if the table shrinks meanwhile.
  public long scan(long cursor, long wanted, LongList found) {
    if (!rows.exist()) {
      return START;
    }
    long hash = cursor << CURSOR_SHIFT;
    int before = found.size();
    do {
      long page = rows.pageFor(hash);
      Page.collect(page, found);
      hash = Rows.hashAfter(page, hash);
    } while (hash != 0 && found.size() - before < wanted);
    return hash >>> CURSOR_SHIFT;
  }

  /// A pair of a table that is not empty, chosen evenly.
  public long randomPair(RandomGenerator random) {
    long size = rows.size();
    long expectedDraws = (long) rows.count() * Page.MOST_PAIRS / size;
    if (expectedDraws > size / Page.MOST_PAIRS) {
      return pairAt(random.nextLong(size));
    }
    while (true) {
      long bits = random.nextLong();
      int row = (int) bits & (rows.count() - 1);
      int index = (int) ((bits >>> Integer.SIZE) * Page.MOST_PAIRS >>> Integer.SIZE);
      if (rows.isHead(row) && index < Page.count(rows.page(row))) {
        return Page.pairAt(rows.page(row), index);
      }
    }
  }

  /// Passes some blocks through the allocator's compaction.
  public long relocate(long cursor) {
    if (!rows.exist()) {
      return START;
    }
    rows.relocate();
    long hash = cursor << CURSOR_SHIFT;
    int pages = 0;
    do {
      long old = rows.pageFor(hash);
      long page = allocator.relocate(old, Page.bytes(old));
      if (page != old) {
        rows.point(hash, page);
      }
      LongList spilled = spilledPairs(page);
      for (int i = 0; i < spilled.size(); i++) {
        long spill = Pair.spill(spilled.get(i));
        Pair.setSpill(spilled.get(i), allocator.relocate(spill, Pair.spillBytes(spill)));
      }
      hash = Rows.hashAfter(page, hash);
    } while (hash != 0 && ++pages < PAGES_PER_STEP);
    return hash >>> CURSOR_SHIFT;
  }

  /// Frees some blocks. Once begun, nothing else may use the table until the walk is over, which
  /// leaves it empty.
  public long release(long cursor) {
    if (!rows.exist()) {
      return START;
    }
    long hash = cursor << CURSOR_SHIFT;
    int pages = 0;
    do {
      hash = releasePage(hash);
    } while (hash != 0 && ++pages < PAGES_PER_STEP);
    if (hash == 0) {
      rows.destroy();
    }
    return hash >>> CURSOR_SHIFT;
  }

  /// Frees every block at once.
  public void releaseAll() {
    long cursor = START;
    do {
      cursor = release(cursor);
    } while (cursor != START);
  }

  /// Makes this table, whose root holds the same bytes as `sourceRoot`, a copy with blocks of its
  /// own. If memory is refused, it frees what it had made.
  public void duplicate(long sourceRoot) {
    if (!rows.exist()) {
      return;
    }
    var source = new Rows(allocator);
    source.moveTo(sourceRoot);
    rows.detach();
    long hash = 0;
    try {
      do {
        long page = copyOf(source.pageFor(hash));
        rows.point(hash, page);
        hash = Rows.hashAfter(page, hash);
      } while (hash != 0);
    } catch (MemoryRefusedException e) {
      for (long released = 0; released != hash; ) {
        released = releasePage(released);
      }
      rows.destroy();
      throw e;
    }
  }

  static long cursorAt(long hash) {
    return hash >>> CURSOR_SHIFT;
  }

  /// Counts its way there, which beats drawing when pairs are few for their rows.
  private long pairAt(long index) {
    long left = index;
    long hash = 0;
    long page = rows.pageFor(hash);
    while (left >= Page.count(page)) {
      left -= Page.count(page);
      hash = Rows.hashAfter(page, hash);
      page = rows.pageFor(hash);
    }
    return Page.pairAt(page, (int) left);
  }

  private long copyOf(long source) {
    long page = rows.newPage(Page.depth(source), Page.count(source), Page.pairBytes(source));
    Page.appendAll(page, source);
    LongList spilled = spilledPairs(page);
    for (int i = 0; i < spilled.size(); i++) {
      long spill = Pair.spill(spilled.get(i));
      try {
        Pair.setSpill(spilled.get(i), rows.allocate(Pair.spillBytes(spill)));
      } catch (MemoryRefusedException e) {
        spilled.truncate(i);
        free(page, spilled);
        throw e;
      }
      Memory.copy(spill, Pair.spill(spilled.get(i)), Pair.spillBytes(spill));
    }
    return page;
  }

  /// Frees the page of `hash`, and returns the first hash of the next.
  private long releasePage(long hash) {
    long page = rows.pageFor(hash);
    long next = Rows.hashAfter(page, hash);
    free(page, spilledPairs(page));
    return next;
  }

  private void free(long page, LongList spilled) {
    for (int i = 0; i < spilled.size(); i++) {
      long spill = Pair.spill(spilled.get(i));
      rows.free(spill, Pair.spillBytes(spill));
    }
    rows.freePage(page);
  }

  private LongList spilledPairs(long page) {
    Page.collect(page, pairs.clear());
    pairs.retain(Pair::isSpilled);
    return pairs;
  }
}
