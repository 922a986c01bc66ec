package dev.larder.engine.keyspace;

import dev.larder.store.LongList;
import dev.larder.store.Prefetcher;
import dev.larder.store.index.IndexWalker;
import java.util.ArrayDeque;
import java.util.Queue;

/// Frees large values, and the tables of flushed databases, a slice at a time. A table waits until
/// no snapshot needs it.
public final class Reclaimer {
  private static final int STEPS_PER_SLICE = 12;

  private final Entries entries;
  private final Snapshots snapshots;
  private final SliceTimer timer;
  private final Queue<Table> tables = new ArrayDeque<>();

  /// Entries of a segment that has been freed.
  private final LongList members = new LongList();

  private final Prefetcher prefetcher = new Prefetcher();
  private long cursor = IndexWalker.START;
  private long entriesInTables;

  Reclaimer(Entries entries, Snapshots snapshots, SliceTimer timer) {
    this.timer = timer;
    this.entries = entries;
    this.snapshots = snapshots;
  }

  public long pendingEntries() {
    return entriesInTables + entries.dyingValues();
  }

  public boolean hasWork() {
    return entries.dyingValues() > 0
        || !members.isEmpty()
        || (!tables.isEmpty() && !snapshots.needs(tables.element()));
  }

  /// Whether a flushed table is kept for a snapshot.
  public boolean waitsForSnapshot() {
    return !tables.isEmpty() && snapshots.needs(tables.element());
  }

  /// Does a slice of work, and tells whether more is waiting.
  public boolean work() {
    timer.reset();
    for (int i = 0; i < STEPS_PER_SLICE && hasWork() && !timer.isUp(); i++) {
      step();
    }
    return hasWork();
  }

  /// Frees some tens of microseconds' worth. Call it only if there [is work][#hasWork].
  public void step() {
    if (entries.dyingValues() > 0) {
      entries.freeMore();
      return;
    }
    if (members.isEmpty()) {
      dismantleSegment();
    }
    for (boolean costly = false; !members.isEmpty() && !costly; entriesInTables--) {
      long entry = members.get(members.size() - 1);
      members.truncate(members.size() - 1);
      costly = Entry.ownsBlocks(entry);
      entries.free(entry);
    }
  }

  void finish() {
    while (hasWork()) {
      step();
    }
  }

  void add(Table table) {
    entriesInTables += table.index().size();
    tables.add(table);
  }

  private void dismantleSegment() {
    cursor = tables.element().index().walker().dismantle(cursor, members);
    prefetcher.load(members);
    if (cursor == IndexWalker.START) {
      tables.remove().free();
    }
  }
}
