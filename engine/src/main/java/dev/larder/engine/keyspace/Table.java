package dev.larder.engine.keyspace;

import dev.larder.store.Allocator;
import dev.larder.store.Bytes;
import dev.larder.store.index.HashIndex;
import dev.larder.store.index.IndexContext;
import java.util.function.LongUnaryOperator;

/// The entries of one database. It is apart from [Database] so that a flush or a swap can hand all
/// of them elsewhere at once.
final class Table {
  private final Allocator allocator;
  private final HashIndex index;
  private long root;
  private long deadlines;
  private double deadlineSum;
  private long withPartsDue;

  /// Empty unless they are counted.
  private int[] keysBySlot = {};

  private final Bytes key = new Bytes();

  /// The database that this was when the running snapshot began.
  int numberInSnapshot;

  Table(Allocator allocator, IndexContext context) {
    this.allocator = allocator;
    root = allocator.allocateZeros(HashIndex.ROOT_BYTES);
    index = new HashIndex(context).moveTo(root);
  }

  HashIndex index() {
    return index;
  }

  long deadlines() {
    return deadlines;
  }

  long withPartsDue() {
    return withPartsDue;
  }

  long meanDeadline() {
    return (long) (deadlineSum / deadlines);
  }

  /// For a table that is still empty.
  void countSlots() {
    keysBySlot = new int[Slots.COUNT];
  }

  int keysIn(int slot) {
    return keysBySlot[slot];
  }

  void insert(long hash, long entry, long deadline) {
    index.insert(hash, entry, Entry.dueAt(entry));
    countInSlot(entry, 1);
    countPartsDue(entry, 1);
    count(deadline, 1);
  }

  void replace(long slot, long hash, long entry, long oldDeadline, long deadline) {
    countPartsDue(HashIndex.memberAt(slot), -1);
    index.replace(slot, hash, entry, Entry.dueAt(entry));
    countPartsDue(entry, 1);
    count(oldDeadline, -1);
    count(deadline, 1);
  }

  void remove(long slot, long hash, long deadline) {
    countPartsDue(HashIndex.memberAt(slot), -1);
    countInSlot(HashIndex.memberAt(slot), -1);
    index.remove(slot, hash);
    count(deadline, -1);
  }

  void setPartsDue(long hash, long entry, long dueAt) {
    countPartsDue(entry, -1);
    Entry.setPartsDueAt(entry, dueAt);
    countPartsDue(entry, 1);
    reschedule(hash, entry);
  }

  void reschedule(long hash, long entry) {
    reschedule(hash, entry, Entry.dueAt(entry));
  }

  void reschedule(long hash, long entry, long dueAt) {
    index.replace(index.findMember(hash, entry), hash, entry, dueAt);
  }

  /// One step of a compaction.
  long relocate(long cursor, LongUnaryOperator relocator) {
    root = allocator.relocate(root, HashIndex.ROOT_BYTES);
    return index.moveTo(root).walker().relocate(cursor, relocator);
  }

  /// Frees what is left once the index has been dismantled.
  void free() {
    allocator.free(root, HashIndex.ROOT_BYTES);
  }

  private void countInSlot(long entry, int change) {
    if (keysBySlot.length > 0) {
      keysBySlot[Slots.of(Entry.key(entry, key))] += change;
    }
  }

  private void countPartsDue(long entry, int change) {
    if (Entry.partsDueAt(entry) != HashIndex.NEVER) {
      withPartsDue += change;
    }
  }

  private void count(long deadline, int change) {
    if (deadline != Deadline.NONE) {
      deadlines += change;
      deadlineSum = deadlines == 0 ? 0 : deadlineSum + (double) deadline * change;
    }
  }
}
