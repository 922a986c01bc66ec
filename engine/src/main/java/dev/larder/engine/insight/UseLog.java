package dev.larder.engine.insight;

import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.KeyspaceStats;
import dev.larder.engine.keyspace.Tap.Use;
import dev.larder.engine.simulation.Miniature;
import dev.larder.store.LongList;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/// The latest uses of a sample of the keys, picked by their hashes. A cache that is smaller by the
/// same share fares on them as the whole does on all. (This is Waldspurger and others' miniature
/// simulation.)
///
/// It starts with every key, and halves its share as uses and keys become many. So a short run is
/// seen whole, and a long one costs little and reaches far back.
final class UseLog {
  private static final int PAGES = 64;
  private static final int PAGES_PER_EARLY_LEVEL = 4;
  private static final int LEVEL_UNTIL_FULL = 3;
  private static final int LEVEL_ONCE_FULL = 4;

  /// How many of the server's keys the sample may hold.
  private static final int MOST_KEYS = 8192;

  private static final int FEWEST_KEYS = 256;

  private static final int MOST_UNMEASURED = 32;

  /// Measuring a collection takes time by its size, so after a large one many uses go unmeasured.
  private static final int BYTES_MEASURED_PER_USE = 16 << 10;

  /// The log at one moment.
  ///
  /// @param isWhole whether it goes back to an empty keyspace
  /// @param hits the server's count at the end
  record Excerpt(
      List<LogPage> pages, int lastPageUses, int level, boolean isWhole, long hits, long misses) {}

  private final Keyspace keyspace;
  private final Deque<LogPage> pages = new ArrayDeque<>();

  /// For each use of a large collection: its place in the last page, database, hash and entry.
  private final LongList unmeasured = new LongList();

  private long uses;
  private long restarts;
  private long measureFromUse;
  private long fullFlushes;
  private int level;
  private int lastHitKey;
  private boolean isWhole;

  UseLog(Keyspace keyspace) {
    this.keyspace = keyspace;
  }

  void add(int database, long hash, Use use, long entry) {
    restartIfFlushed();
    int key = (int) (hash >>> Integer.SIZE) + database;
    // A hit straight after a hit is one in any cache, and one hot key could fill the log with them.
    if (use == Use.HIT && key == lastHitKey) {
      return;
    }
    lastHitKey = use == Use.HIT ? key : ~key;
    int place = (int) (uses++ % LogPage.USES);
    if (place == 0) {
      turnPage(use);
    }
    LogPage page = pages.getLast();
    int keyLevel = Math.min(Long.numberOfTrailingZeros(hash), LogPage.HIGHEST_LEVEL);
    page.put(place, key, keyLevel, use, keyspace.now(), lifetimeOf(entry));
    if (entry == Entry.ABSENT) {
      return;
    }
    if (!Entry.ownsBlocks(entry)) {
      page.measure(place, keyspace.bytesOf(entry));
    } else if (uses >= measureFromUse && unmeasured.size() < 4 * MOST_UNMEASURED) {
      unmeasured.add(place);
      unmeasured.add(database);
      unmeasured.add(hash);
      unmeasured.add(entry);
    }
  }

  /// Only between commands, since it moves the views that they work with.
  void measureCollections() {
    for (int i = 0; i < unmeasured.size() && uses >= measureFromUse; i += 4) {
      long entry = unmeasured.get(i + 3);
      if (keyspace.database((int) unmeasured.get(i + 1)).holds(unmeasured.get(i + 2), entry)) {
        long bytes = keyspace.bytesOf(entry);
        pages.getLast().measure((int) unmeasured.get(i), bytes);
        measureFromUse =
            Math.max(measureFromUse, uses - MOST_UNMEASURED) + bytes / BYTES_MEASURED_PER_USE;
      }
    }
    unmeasured.clear();
  }

  void fitToKeyspace() {
    if (level > LEVEL_ONCE_FULL && keyspace.size() >> level < FEWEST_KEYS) {
      restart();
    }
    raiseLevel(level);
  }

  void restart() {
    pages.clear();
    unmeasured.clear();
    uses = 0;
    restarts++;
    measureFromUse = 0;
    fullFlushes = keyspace.fullFlushes();
    setLevel(0);
  }

  long uses() {
    return uses;
  }

  /// Tells this run of the log from earlier ones.
  long run() {
    restartIfFlushed();
    return restarts;
  }

  Excerpt excerpt() {
    pages.forEach(page -> page.lent = true);
    int lastPageUses = (int) ((uses - 1) % LogPage.USES) + 1;
    KeyspaceStats stats = keyspace.stats();
    return new Excerpt(
        List.copyOf(pages), lastPageUses, level, isWhole, stats.hits(), stats.misses());
  }

  private void restartIfFlushed() {
    if (fullFlushes != keyspace.fullFlushes()) {
      restart();
    }
  }

  /// @param first the page's first use, which the server has counted already
  private void turnPage(Use first) {
    unmeasured.clear();
    if (pages.isEmpty()) {
      isWhole = keyspace.size() <= 1;
    }
    LogPage oldest = pages.size() == PAGES ? pages.removeFirst() : null;
    isWhole &= oldest == null;
    int leastLevel =
        oldest == null
            ? Math.min(pages.size() / PAGES_PER_EARLY_LEVEL, LEVEL_UNTIL_FULL)
            : LEVEL_ONCE_FULL;
    raiseLevel(leastLevel);
    LogPage page = oldest == null || oldest.lent ? new LogPage() : oldest;
    page.hitsBefore = keyspace.stats().hits() - (first == Use.HIT ? 1 : 0);
    page.missesBefore = keyspace.stats().misses() - (first == Use.MISS ? 1 : 0);
    pages.addLast(page);
  }

  private long lifetimeOf(long entry) {
    return entry == Entry.ABSENT || Entry.deadline(entry) == Deadline.NONE
        ? Miniature.FOREVER
        : Math.max(1, Entry.deadline(entry) - keyspace.now());
  }

  private void raiseLevel(int least) {
    int raised = Math.max(level, least);
    while (keyspace.size() >> raised > MOST_KEYS) {
      raised++;
    }
    setLevel(raised);
  }

  private void setLevel(int newLevel) {
    level = newLevel;
    keyspace.tap().pickHashesWithout((1L << level) - 1);
  }
}
