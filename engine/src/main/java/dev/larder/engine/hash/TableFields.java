package dev.larder.engine.hash;

import dev.larder.engine.keyspace.Deadline;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.NativeBuffer;
import dev.larder.store.index.HashIndex;
import dev.larder.store.table.PackedTable;
import dev.larder.store.table.Pair;
import java.util.random.RandomGenerator;

/// A movable view of the fields of a large hash. A field's handle is its [Pair].
///
///     | dueAt: 8 | PackedTable | FieldDeadlines |
final class TableFields implements Fields {
  private static final int DUE_AT = 0;
  private static final int TABLE = DUE_AT + Long.BYTES;
  private static final int DEADLINES = TABLE + PackedTable.ROOT_BYTES;
  static final int ROOT_BYTES = DEADLINES + FieldDeadlines.ROOT_BYTES;

  /// Marks the cursor of a walk that has passed the table. Neither part's own cursors reach it.
  private static final long IN_DEADLINES = 1L << 62;

  private final Workshop workshop;
  private final Bytes name = new Bytes();
  private final Bytes value = new Bytes();
  private long root;

  TableFields(Workshop workshop) {
    this.workshop = workshop;
  }

  TableFields moveTo(long root) {
    this.root = root;
    return this;
  }

  @Override
  public long size() {
    return table().size();
  }

  @Override
  public boolean isPacked() {
    return false;
  }

  @Override
  public long scan(long cursor, long wanted, LongList fields) {
    return table().walker().scan(cursor, wanted, fields);
  }

  @Override
  public long random(RandomGenerator random) {
    return table().walker().randomPair(random);
  }

  @Override
  public Bytes name(long field) {
    return Pair.key(field, name);
  }

  @Override
  public long find(Bytes wanted) {
    return table().find(wanted);
  }

  @Override
  public Bytes value(long field) {
    return Pair.value(field, value);
  }

  @Override
  public long deadline(long field) {
    return deadlines().get(name(field));
  }

  @Override
  public boolean put(Bytes field, Bytes text, long deadlineOrKeep) {
    if (deadlineOrKeep == Deadline.KEEP || deadlineOrKeep == Deadline.NONE) {
      boolean added = table().put(field, text);
      if (!added && deadlineOrKeep == Deadline.NONE) {
        deadlines().set(field, Deadline.NONE);
      }
      return added;
    }
    long oldDeadline = deadlines().get(field);
    deadlines().set(field, deadlineOrKeep);
    try {
      return table().put(field, text);
    } catch (MemoryRefusedException e) {
      deadlines().set(field, oldDeadline);
      throw e;
    }
  }

  @Override
  public void setDeadline(long field, long deadline) {
    deadlines().set(name(field), deadline);
  }

  @Override
  public boolean remove(Bytes field) {
    deadlines().set(field, Deadline.NONE);
    return table().remove(field);
  }

  @Override
  public long earliestDue() {
    return deadlines().earliestDue();
  }

  @Override
  public int collectDue(long now, NativeBuffer names) {
    return deadlines().collectDue(now, names);
  }

  @Override
  public long countDue(long now) {
    return deadlines().countDue(now);
  }

  /// As [ValueType#addReads].
  boolean addReads(long hash, int step, LongList lines) {
    if (Memory.getLong(root + DUE_AT) != HashIndex.NEVER) {
      deadlines().addReads(hash, step, lines);
    }
    return table().addReads(hash, step, lines);
  }

  /// Moves the root, but for its `dueAt`, and views it there.
  void handOver(long newRoot) {
    Memory.copy(root + TABLE, newRoot + TABLE, ROOT_BYTES - TABLE);
    root = newRoot;
  }

  long ownedBytes() {
    return table().ownedBytes() + deadlines().ownedBytes();
  }

  /// As [ValueType#duplicate], onto this root.
  void duplicate(long source) {
    table().walker().duplicate(source + TABLE);
    Memory.fill(root + DEADLINES, FieldDeadlines.ROOT_BYTES, 0);
    try {
      deadlines().addAll(source + DEADLINES);
    } catch (MemoryRefusedException e) {
      releaseAll();
      throw e;
    }
  }

  long relocate(long cursor) {
    return cursor < IN_DEADLINES
        ? afterTableStep(table().walker().relocate(cursor))
        : afterDeadlinesStep(deadlines().relocate(cursor - IN_DEADLINES));
  }

  long release(long cursor) {
    return cursor < IN_DEADLINES
        ? afterTableStep(table().walker().release(cursor))
        : afterDeadlinesStep(deadlines().release(cursor - IN_DEADLINES));
  }

  void releaseAll() {
    long cursor = START;
    do {
      cursor = release(cursor);
    } while (cursor != START);
  }

  private long afterTableStep(long cursor) {
    return cursor == START && deadlines().exist() ? IN_DEADLINES : cursor;
  }

  private static long afterDeadlinesStep(long cursor) {
    return cursor == START ? START : IN_DEADLINES + cursor;
  }

  PackedTable table() {
    return workshop.table.moveTo(root + TABLE);
  }

  private FieldDeadlines deadlines() {
    return workshop.deadlines.moveTo(root + DEADLINES);
  }
}
