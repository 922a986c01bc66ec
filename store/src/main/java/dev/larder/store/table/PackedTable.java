package dev.larder.store.table;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.Hasher;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.Prefetcher;
import java.util.function.LongSupplier;

/// A movable view of a map from byte strings to byte strings, which it copies and owns.
///
/// A lookup gives a [Pair], which is valid until the next change. [#walker] visits many at once.
public final class PackedTable {
  /// The size of the root, which the owner provides. All zeros is an empty table.
  public static final int ROOT_BYTES = Rows.ROOT_BYTES;

  /// The pair that a failed lookup gives.
  public static final long ABSENT = 0;

  /// Two halves merge at well under the count that splits them, so that neither undoes the other.
  private static final int MOST_MERGED_PAIRS = Page.MOST_PAIRS / 2;

  private final Hasher hasher;
  private final LongSupplier salts;
  private final Rows rows;
  private final TableWalker walker;
  private final LongList pairs = new LongList();
  private final long[] hashes = new long[Page.MOST_PAIRS];
  private final Bytes view = new Bytes();
  private final LongList siftedHashes = new LongList();
  private final LongList lines = new LongList();
  private final Prefetcher prefetcher = new Prefetcher();

  /// Views no table yet. Each table that starts to fill takes a random number from `salts`.
  public PackedTable(Allocator allocator, Hasher hasher, LongSupplier salts) {
    this.hasher = hasher;
    this.salts = salts;
    rows = new Rows(allocator);
    walker = new TableWalker(allocator, rows);
  }

  public PackedTable moveTo(long root) {
    rows.moveTo(root);
    return this;
  }

  public TableWalker walker() {
    return walker;
  }

  public long size() {
    return rows.size();
  }

  /// The bytes in the blocks that the table owns.
  public long ownedBytes() {
    return rows.ownedBytes();
  }

  /// The pair that has `key`, or [#ABSENT].
  public long find(Bytes key) {
    if (!rows.exist()) {
      return ABSENT;
    }
    long hash = hash(key);
    return Page.find(rows.pageFor(hash), hash, key);
  }

  /// Whether a [scan][TableWalker#scan] that has come to `cursor` is past the place of `key`.
  public boolean hasPassed(long cursor, Bytes key) {
    return TableWalker.cursorAt(hash(key)) < cursor;
  }

  /// For prefetching: adds a lookup's page at step 0, and its pair at step 1, given its key's plain
  /// hash. Tells whether another step follows.
  public boolean addReads(long keyHash, int step, LongList lines) {
    if (!rows.exist()) {
      return false;
    }
    long hash = keyHash * rows.salt();
    long page = rows.pageFor(hash);
    if (step == 0) {
      lines.add(page);
      return true;
    }
    long pair = Page.find(page, hash, null);
    if (pair == ABSENT) {
      lines.add(Page.firstFree(page));
    } else {
      lines.add(Pair.address(pair));
      lines.add(Pair.address(pair) + Pair.bytes(pair) - 1);
    }
    return false;
  }

  /// Keeps those of another table's pairs whose keys this one has or, unless `shared`, lacks. The
  /// lookups go in stages, so that their cache misses overlap.
  public void sift(LongList others, boolean shared) {
    if (!rows.exist()) {
      others.retain(_ -> !shared);
      return;
    }
    siftedHashes.clear();
    lines.clear();
    for (int i = 0; i < others.size(); i++) {
      siftedHashes.add(hash(Pair.key(others.get(i), view)));
      lines.add(rows.pageFor(siftedHashes.get(i)));
    }
    prefetcher.load(lines);
    pairs.clear();
    for (int i = 0; i < others.size(); i++) {
      long likely = Page.find(lines.get(i), siftedHashes.get(i), null);
      pairs.add(likely);
      lines.set(i, likely == ABSENT ? lines.get(i) : Pair.address(likely));
    }
    prefetcher.load(lines);
    int kept = 0;
    for (int i = 0; i < others.size(); i++) {
      Bytes key = Pair.key(others.get(i), view);
      long likely = pairs.get(i);
      if (shared == (likely != ABSENT && (Pair.hasKey(likely, key) || find(key) != ABSENT))) {
        others.set(kept++, others.get(i));
      }
    }
    others.truncate(kept);
  }

  /// Gives a table the pages for `count` pairs, which spares it from moving them as it fills.
  public void expect(long count) {
    if (!rows.exist()) {
      rows.create(salts.getAsLong() | 1);
    }
    while (count / rows.count() > Page.MOST_PAIRS * 3 / 4) {
      long hash = 0;
      do {
        long next = Rows.hashAfter(rows.pageFor(hash), hash);
        split(hash);
        hash = next;
      } while (hash != 0);
    }
  }

  /// Gives a key a value, and tells whether the key is new. Neither may lie in this table.
  public boolean put(Bytes key, Bytes value) {
    if (!rows.exist()) {
      rows.create(salts.getAsLong() | 1);
    }
    long hash = hash(key);
    long old = Page.find(rows.pageFor(hash), hash, key);
    if (old == ABSENT) {
      insert(hash, key, value);
    } else if (Pair.value(old, view).length() == value.length()) {
      Memory.copy(value.address(), view.address(), value.length());
    } else {
      replace(hash, Pair.bytes(old), key, value);
    }
    return old == ABSENT;
  }

  /// Tells whether the key was there. It may be a view of the pair that is removed.
  public boolean remove(Bytes key) {
    if (!rows.exist()) {
      return false;
    }
    long hash = hash(key);
    long page = rows.pageFor(hash);
    long pair = Page.find(page, hash, key);
    if (pair == ABSENT) {
      return false;
    }
    delete(page, pair);
    rows.addToSize(-1);
    shrink(hash);
    return true;
  }

  private long hash(Bytes key) {
    return hasher.hash(key) * rows.salt();
  }

  private void insert(long hash, Bytes key, Bytes value) {
    while (Page.count(rows.pageFor(hash)) == Page.MOST_PAIRS) {
      split(hash);
    }
    int bytes = Pair.bytesFor(key, value);
    long page = makeRoom(hash, 1, bytes);
    long spill = allocateSpill(key, value);
    Pair.write(Page.append(page, hash, bytes), spill, key, value);
    rows.addToSize(1);
  }

  private void replace(long hash, int oldBytes, Bytes key, Bytes value) {
    int bytes = Pair.bytesFor(key, value);
    long page = makeRoom(hash, 0, bytes - oldBytes);
    long spill = allocateSpill(key, value);
    delete(page, Page.find(page, hash, key));
    Pair.write(Page.append(page, hash, bytes), spill, key, value);
    shrink(hash);
  }

  private long allocateSpill(Bytes key, Bytes value) {
    return Pair.spills(key, value) ? rows.allocate(Pair.spillBytesFor(key, value)) : Pair.NO_SPILL;
  }

  private void delete(long page, long pair) {
    long spill = Pair.spill(pair);
    if (spill != Pair.NO_SPILL) {
      rows.free(spill, Pair.spillBytes(spill));
    }
    Page.remove(page, pair);
  }

  /// The page of `hash`, with room for so much more.
  private long makeRoom(long hash, int morePairs, int moreBytes) {
    long page = rows.pageFor(hash);
    int count = Page.count(page) + morePairs;
    int pairBytes = Page.pairBytes(page) + moreBytes;
    return Page.bytesFor(count, pairBytes) <= Page.bytes(page)
        ? page
        : rebuild(hash, page, count, pairBytes);
  }

  private long rebuild(long hash, long page, int count, int pairBytes) {
    long rebuilt = rows.newPage(Page.depth(page), count, pairBytes);
    Page.appendAll(rebuilt, page);
    rows.point(hash, rebuilt);
    rows.freePage(page);
    return rebuilt;
  }

  private void split(long hash) {
    long page = rows.pageFor(hash);
    int depth = Page.depth(page) + 1;
    long bit = lastBit(depth);
    rows.makeRoomFor(depth);
    Page.collect(page, pairs.clear());
    int highCount = 0;
    int highBytes = 0;
    for (int i = 0; i < pairs.size(); i++) {
      hashes[i] = hash(Pair.key(pairs.get(i), view));
      int isHigh = Long.bitCount(hashes[i] & bit);
      highCount += isHigh;
      highBytes += isHigh * Pair.bytes(pairs.get(i));
    }
    long low = rows.newPage(depth, pairs.size() - highCount, Page.pairBytes(page) - highBytes);
    long high;
    try {
      high = rows.newPage(depth, highCount, highBytes);
    } catch (MemoryRefusedException e) {
      rows.freePage(low);
      throw e;
    }
    for (int i = 0; i < pairs.size(); i++) {
      long pair = pairs.get(i);
      long copy = Page.append((hashes[i] & bit) == 0 ? low : high, hashes[i], Pair.bytes(pair));
      Memory.copy(Pair.address(pair), Pair.address(copy), Pair.bytes(pair));
    }
    rows.point(hash & ~bit, low);
    rows.point(hash | bit, high);
    rows.countPages(depth, 2);
    rows.freePage(page);
  }

  /// Gives back what the page of `hash` has to spare.
  private void shrink(long hash) {
    try {
      long page = rows.pageFor(hash);
      while (Page.depth(page) > 0 && Page.count(page) <= MOST_MERGED_PAIRS / 2) {
        long buddy = rows.pageFor(hash ^ lastBit(Page.depth(page)));
        if (Page.depth(buddy) != Page.depth(page)
            || Page.count(page) + Page.count(buddy) > MOST_MERGED_PAIRS) {
          break;
        }
        page = merge(hash, page, buddy);
      }
      if (Page.isSparse(page)) {
        rebuild(hash, page, Page.count(page), Page.pairBytes(page));
      }
    } catch (MemoryRefusedException ignored) {
      // The table is as valid at its old size.
    }
  }

  private long merge(long hash, long page, long buddy) {
    int depth = Page.depth(page);
    long merged =
        rows.newPage(
            depth - 1,
            Page.count(page) + Page.count(buddy),
            Page.pairBytes(page) + Page.pairBytes(buddy));
    Page.appendAll(merged, page);
    Page.appendAll(merged, buddy);
    rows.point(hash, merged);
    rows.freePage(page);
    rows.freePage(buddy);
    rows.countPages(depth, -2);
    rows.shrinkToFit();
    return merged;
  }

  /// The bit of a hash that tells a page of `depth` from its buddy.
  private static long lastBit(int depth) {
    return 1L << (Long.SIZE - depth);
  }
}
