package dev.larder.engine.keyspace;

import dev.larder.store.LongList;
import dev.larder.store.Prefetcher;
import dev.larder.store.index.IndexWalker;
import java.util.ArrayDeque;
import java.util.Queue;

/// Frees the tables of flushed databases a slice at a time, each once no snapshot needs it.
public final class Reclaimer {
  private static final int SEGMENTS_PER_SLICE = 16;

  private final Entries entries;
  private final Snapshots snapshots;
  private final Queue<Table> tables = new ArrayDeque<>();
  private final LongList members = new LongList();
  private final Prefetcher prefetcher = new Prefetcher();
  private long cursor = IndexWalker.START;
  private long pendingEntries;

  Reclaimer(Entries entries, Snapshots snapshots) {
    this.entries = entries;
    this.snapshots = snapshots;
  }

  public long pendingEntries() {
    return pendingEntries;
  }

  public boolean hasWork() {
    return !tables.isEmpty() && !snapshots.needs(tables.element());
  }

  /// Does a slice of work, and tells whether more is waiting.
  public boolean work() {
    for (int i = 0; i < SEGMENTS_PER_SLICE && hasWork(); i++) {
      step();
    }
    return hasWork();
  }

  /// Frees one segment's entries. Call it only if there [is work][#hasWork].
  public void step() {
    cursor = tables.element().index().walker().dismantle(cursor, members.clear());
    prefetcher.load(members);
    for (int i = 0; i < members.size(); i++) {
      entries.free(members.get(i));
    }
    pendingEntries -= members.size();
    if (cursor == IndexWalker.START) {
      tables.remove().free();
    }
  }

  void finish() {
    while (hasWork()) {
      step();
    }
  }

  void add(Table table) {
    pendingEntries += table.index().size();
    tables.add(table);
  }
}
