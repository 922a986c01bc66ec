package dev.larder.engine.keyspace;

import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.Prefetcher;
import dev.larder.store.index.IndexWalker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SequencedMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;

/// Point-in-time snapshots, taken while the keyspace goes on changing.
///
/// Each entry has an epoch bit, and between walks all agree with the current epoch. A walk begins
/// by flipping that, which marks every entry unsaved. An entry is saved, and its bit flipped, by
/// the walk or just before its first change, whichever comes first. New entries are born saved.
///
/// A large entry is saved in slices, one such entry at a time, and counts as unsaved until the
/// last. A command that changes only the members that it names [saves those first][#beginEdit].
/// Another write [waits][#delaysWriteTo] if it can; an entry that is removed is [taken
/// over][#takeOver]; any other change finishes saving it first.
public final class Snapshots {
  /// An entry is large if it, or the blocks that it owns, take more than this.
  public static final int LARGE_BYTES = 256 << 10;

  private static final int BYTES_PER_SLICE = 256 << 10;

  /// What looking at an entry costs, as the bytes that could be copied in that time.
  private static final int VISIT_BYTES = 64;

  private record Removed(int database, long bytes) {}

  private final List<SnapshotSink> sinks = new ArrayList<>();
  private final List<SnapshotSink> waiting = new ArrayList<>();
  private final Queue<Table> unwalked = new ArrayDeque<>();
  private final LongList entries = new LongList();
  private final LongList lines = new LongList();
  private final Prefetcher prefetcher = new Prefetcher();
  private final Supplier<List<Table>> tables;
  private final LongUnaryOperator ownedBytes;
  private final LongConsumer free;
  private final SliceTimer timer;

  /// Large entries that have left the keyspace unsaved, by address.
  private final SequencedMap<Long, Removed> removed = new LinkedHashMap<>();

  /// The sinks that have yet to get the last slice of [#large].
  private final List<SnapshotSink> slicing = new ArrayList<>();

  private long large = Entry.ABSENT;
  private int databaseOfLarge;

  /// Whether the running command has saved all the members of [#large] that it may change.
  private boolean editing;

  private long removedBytes;
  private long cursor = IndexWalker.START;
  private boolean epoch;
  private boolean held;

  Snapshots(
      SliceTimer timer,
      Supplier<List<Table>> tables,
      LongUnaryOperator ownedBytes,
      LongConsumer free) {
    this.timer = timer;
    this.free = free;
    this.ownedBytes = ownedBytes;
    this.tables = tables;
  }

  /// Gives `sink` the next snapshot to begin, which it shares with any others that wait.
  public void request(SnapshotSink sink) {
    waiting.add(sink);
  }

  /// Makes this the instant of the next snapshot, unless one is running. Not for the middle of a
  /// transaction or a script.
  public void beginIfIdle() {
    if (!isRunning() && !waiting.isEmpty()) {
      begin();
    }
  }

  /// While this is on, [#work] begins no snapshot.
  void hold(boolean newHeld) {
    held = newHeld;
  }

  /// Stops calling `sink`. A running walk still finishes, to leave the epoch bits in agreement.
  public void cancel(SnapshotSink sink) {
    sinks.remove(sink);
    waiting.remove(sink);
    slicing.remove(sink);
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

  /// Whether a write to a key had better wait, since its value is large and not yet saved. That
  /// value is then the next to be.
  public boolean delaysWriteTo(Database database, Key key) {
    long entry = database.stored(key);
    return entry != Entry.ABSENT && delaysChange(database.table(), entry);
  }

  /// Whether a large entry is part saved.
  public boolean isSlicing() {
    return large != Entry.ABSENT;
  }

  /// Whether a command that could wait may [edit][#beginEdit] an entry now.
  public boolean welcomesEdit(long entry) {
    return allowsEdit(entry) && allSlicing(SnapshotSink::hasRoomForEdits);
  }

  /// Lets the running command change members of an entry that is part saved, if that can be done,
  /// and tells whether it does. It must then first [save each][#saveMember].
  public boolean beginEdit(long entry) {
    editing = allowsEdit(entry);
    return editing;
  }

  public void saveMember(Bytes name) {
    allSlicing(
        sink -> {
          sink.beforeEdit(name);
          return true;
        });
  }

  /// The memory of removed values, which is freed as soon as they are saved.
  public long removedBytes() {
    return removedBytes;
  }

  /// Does a slice of work, and tells whether more can be done at once.
  public boolean work() {
    if (!held) {
      beginIfIdle();
    }
    if (!isRunning()) {
      return false;
    }
    timer.reset();
    for (long budget = BYTES_PER_SLICE; budget > 0 && isRunning() && !isBusy() && !timer.isUp(); ) {
      if (large == Entry.ABSENT && !removed.isEmpty()) {
        Map.Entry<Long, Removed> next = removed.firstEntry();
        startSlicing(next.getValue().database, next.getKey());
      }
      budget = large == Entry.ABSENT ? walkSegment(budget) : saveSlice(budget);
    }
    if (isRunning()) {
      return !isBusy();
    }
    tellSinks(SnapshotSink::end);
    sinks.clear();
    return !waiting.isEmpty();
  }

  /// Whether an entry must stay where it is.
  boolean holds(long entry) {
    return entry == large;
  }

  boolean epoch() {
    return epoch;
  }

  boolean needs(Table table) {
    return unwalked.contains(table);
  }

  void saveIfUnsaved(Table table, long entry) {
    if (Entry.epoch(entry) != epoch) {
      save(table, entry);
    }
  }

  /// As [#saveIfUnsaved], for a change that leaves the entry in its place.
  void saveUnlessEditing(Table table, long entry) {
    if (Entry.epoch(entry) != epoch && !(editing && entry == large)) {
      save(table, entry);
    }
  }

  void endEdit() {
    editing = false;
  }

  /// As [#delaysWriteTo].
  boolean delaysChange(Table table, long entry) {
    if (!isLargeAndUnsaved(entry)) {
      return false;
    }
    if (large == Entry.ABSENT) {
      startSlicing(table.numberInSnapshot, entry);
    }
    return true;
  }

  /// Is told of an entry that is being removed, and tells whether it will free that itself.
  boolean takeOver(Table table, long entry) {
    if (!isLargeAndUnsaved(entry)) {
      saveIfUnsaved(table, entry);
      return false;
    }
    var value = new Removed(table.numberInSnapshot, bytesOf(entry));
    removed.put(entry, value);
    removedBytes += value.bytes;
    return true;
  }

  void abandon() {
    unwalked.clear();
    removed.keySet().forEach(free::accept);
    removed.clear();
  }

  private boolean isLargeAndUnsaved(long entry) {
    return Entry.epoch(entry) != epoch
        && !sinks.isEmpty()
        && (entry == large || bytesOf(entry) > LARGE_BYTES);
  }

  private boolean allowsEdit(long entry) {
    return isSlicing() && entry == large && allSlicing(sink -> sink.allowEdits(entry));
  }

  /// Asks each sink that still slices, until one says no.
  private boolean allSlicing(Predicate<SnapshotSink> question) {
    for (int i = slicing.size() - 1; i >= 0; i--) {
      try {
        if (!question.test(slicing.get(i))) {
          return false;
        }
      } catch (MemoryRefusedException | OutOfMemoryError e) {
        fail(slicing.get(i), e);
      }
    }
    return true;
  }

  private void begin() {
    epoch = !epoch;
    for (Table table : tables.get()) {
      table.numberInSnapshot = unwalked.size();
      unwalked.add(table);
    }
    sinks.addAll(waiting);
    waiting.clear();
    tellSinks(SnapshotSink::begin);
  }

  private void save(Table table, long entry) {
    if (entry == large) {
      while (large != Entry.ABSENT) {
        saveSlice(0);
      }
      return;
    }
    Entry.flipEpoch(entry);
    for (int i = sinks.size() - 1; i >= 0; i--) {
      try {
        sinks.get(i).accept(table.numberInSnapshot, entry);
      } catch (MemoryRefusedException | OutOfMemoryError e) {
        fail(sinks.get(i), e);
      }
    }
  }

  private void startSlicing(int database, long entry) {
    large = entry;
    databaseOfLarge = database;
    slicing.addAll(sinks);
  }

  private long saveSlice(long budget) {
    for (int i = slicing.size() - 1; i >= 0; i--) {
      try {
        if (slicing.get(i).acceptSlice(databaseOfLarge, large)) {
          slicing.remove(i);
        }
      } catch (MemoryRefusedException | OutOfMemoryError e) {
        fail(slicing.get(i), e);
      }
    }
    if (slicing.isEmpty()) {
      Entry.flipEpoch(large);
      Removed value = removed.remove(large);
      if (value != null) {
        removedBytes -= value.bytes;
        free.accept(large);
      }
      large = Entry.ABSENT;
    }
    return budget - BYTES_PER_SLICE / 4;
  }

  private void tellSinks(Consumer<SnapshotSink> news) {
    for (SnapshotSink sink : List.copyOf(sinks)) {
      try {
        news.accept(sink);
      } catch (MemoryRefusedException | OutOfMemoryError e) {
        fail(sink, e);
      }
    }
  }

  private void fail(SnapshotSink sink, Throwable cause) {
    cancel(sink);
    sink.fail(cause);
  }

  private boolean isBusy() {
    for (int i = 0; i < sinks.size(); i++) {
      if (sinks.get(i).isBusy()) {
        return true;
      }
    }
    return false;
  }

  private long bytesOf(long entry) {
    return Entry.ownsBlocks(entry) ? ownedBytes.applyAsLong(entry) : Entry.bytes(entry);
  }

  /// A segment that is left half done is collected again, and its saved entries are passed over.
  private long walkSegment(long budget) {
    Table table = unwalked.element();
    if (sinks.isEmpty() && !tables.get().contains(table)) {
      // No one wants it, and the bits of a flushed table need not agree.
      unwalked.remove();
      cursor = IndexWalker.START;
      return budget;
    }
    long next = table.index().walker().collect(cursor, entries.clear());
    KeyPrefetcher.loadRestOf(entries, lines, prefetcher);
    long left = budget;
    for (int i = 0; i < entries.size(); i++) {
      long entry = entries.get(i);
      if (Entry.epoch(entry) != epoch) {
        if (left <= 0 || isBusy()) {
          return 0;
        }
        long bytes = bytesOf(entry);
        if (bytes > LARGE_BYTES) {
          startSlicing(table.numberInSnapshot, entry);
          return left;
        }
        left -= bytes;
        save(table, entry);
      }
    }
    cursor = next;
    if (cursor == IndexWalker.START) {
      unwalked.remove();
    }
    return left - (long) VISIT_BYTES * entries.size();
  }
}
