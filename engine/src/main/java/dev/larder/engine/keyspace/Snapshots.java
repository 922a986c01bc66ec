package dev.larder.engine.keyspace;

import dev.larder.store.LongList;
import dev.larder.store.Prefetcher;
import dev.larder.store.index.IndexWalker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;

/// Point-in-time snapshots, taken while the keyspace goes on changing.
///
/// Each entry has an epoch bit, and between walks all agree with the current epoch. A walk begins
/// by flipping that, which marks every entry unsaved. An entry is saved, and its bit flipped, by
/// the walk or just before its first change, whichever comes first. New entries are born saved.
public final class Snapshots {
  private static final int BYTES_PER_SLICE = 256 << 10;

  /// What looking at an entry costs, as the bytes that could be copied in that time.
  private static final int VISIT_BYTES = 64;

  private final List<SnapshotSink> sinks = new ArrayList<>();
  private final List<SnapshotSink> waiting = new ArrayList<>();
  private final Queue<Table> unwalked = new ArrayDeque<>();
  private final LongList entries = new LongList();
  private final Prefetcher prefetcher = new Prefetcher();
  private final Supplier<List<Table>> tables;
  private long cursor = IndexWalker.START;
  private boolean epoch;

  Snapshots(Supplier<List<Table>> tables) {
    this.tables = tables;
  }

  /// Gives `sink` the next snapshot to begin, which it shares with any others that wait.
  public void request(SnapshotSink sink) {
    waiting.add(sink);
  }

  /// Stops calling `sink`. A running walk still finishes, to leave the epoch bits in agreement.
  public void cancel(SnapshotSink sink) {
    sinks.remove(sink);
    waiting.remove(sink);
  }

  public boolean isRunning() {
    return !unwalked.isEmpty();
  }

  /// Whether writers must wait for a sink to drain.
  public boolean isBackedUp() {
    for (int i = 0; i < sinks.size(); i++) {
      if (sinks.get(i).isFull()) {
        return true;
      }
    }
    return false;
  }

  /// Does a slice of work, and tells whether more can be done at once.
  public boolean work() {
    if (!isRunning()) {
      if (waiting.isEmpty()) {
        return false;
      }
      begin();
    }
    for (long budget = BYTES_PER_SLICE; budget > 0 && isRunning() && !isBackedUp(); ) {
      budget = walkSegment(budget);
    }
    if (isRunning()) {
      return !isBackedUp();
    }
    sinks.forEach(SnapshotSink::end);
    sinks.clear();
    return !waiting.isEmpty();
  }

  boolean epoch() {
    return epoch;
  }

  boolean needs(Table table) {
    return unwalked.contains(table);
  }

  void saveIfUnsaved(Table table, long entry) {
    if (Entry.epoch(entry) != epoch) {
      Entry.flipEpoch(entry);
      for (SnapshotSink sink : sinks) {
        sink.accept(table.numberInSnapshot, entry);
      }
    }
  }

  void abandon() {
    unwalked.clear();
  }

  private void begin() {
    epoch = !epoch;
    for (Table table : tables.get()) {
      table.numberInSnapshot = unwalked.size();
      unwalked.add(table);
    }
    sinks.addAll(waiting);
    waiting.clear();
    sinks.forEach(SnapshotSink::begin);
  }

  /// A segment that is left half done is collected again, and its saved entries are passed over.
  private long walkSegment(long budget) {
    Table table = unwalked.element();
    long next = table.index().walker().collect(cursor, entries.clear());
    prefetcher.load(entries);
    long left = budget;
    for (int i = 0; i < entries.size(); i++) {
      long entry = entries.get(i);
      if (Entry.epoch(entry) != epoch) {
        if (left <= 0 || isBackedUp()) {
          return 0;
        }
        left -= Entry.bytes(entry);
        saveIfUnsaved(table, entry);
      }
    }
    cursor = next;
    if (cursor == IndexWalker.START) {
      unwalked.remove();
    }
    return left - (long) VISIT_BYTES * entries.size();
  }
}
