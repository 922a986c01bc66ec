package dev.larder.engine.hash;

import dev.larder.engine.collection.Cell;
import dev.larder.engine.keyspace.Deadline;
import dev.larder.engine.keyspace.Entry;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.NativeBuffer;
import dev.larder.store.index.HashIndex;
import dev.larder.store.index.KeyRecord;
import dev.larder.store.packed.Element;
import dev.larder.store.packed.Listpack;
import java.util.random.RandomGenerator;

/// The fields of a small hash, in a [Listpack] as Redis arranges them. A field's handle is the
/// element of its name.
///
///     plain:   | name, value, ... |
///     timed:   | dueAt: 8 | name, value, deadline, ... |
///
/// Timed fields are in the order of their deadlines. Those that have none come last, with a 0.
final class PackedFields implements Fields {
  private static final int TIMED_PACK = Long.BYTES;
  private static final long NO_DEADLINE = 0;

  private final Cell cell;
  private final Workshop workshop;

  PackedFields(Cell cell, Workshop workshop) {
    this.cell = cell;
    this.workshop = workshop;
  }

  @Override
  public long size() {
    int elements = Listpack.count(pack());
    return isTimed() ? elements / 3 : elements / 2;
  }

  @Override
  public boolean isPacked() {
    return true;
  }

  @Override
  public long scan(long cursor, long wanted, LongList fields) {
    Listpack.collect(pack(), stride(), fields);
    return START;
  }

  @Override
  public long random(RandomGenerator random) {
    return Listpack.seek(pack(), stride() * random.nextInt((int) size()));
  }

  @Override
  public Bytes name(long field) {
    return workshop.names.ofElement(field);
  }

  @Override
  public long find(Bytes name) {
    long pack = pack();
    return Listpack.find(pack, Listpack.first(pack), name, stride());
  }

  @Override
  public Bytes value(long field) {
    return workshop.values.ofElement(Element.next(field));
  }

  @Override
  public long deadline(long field) {
    long stored = isTimed() ? Element.integer(Element.skip(field, 2)) : NO_DEADLINE;
    return stored == NO_DEADLINE ? Deadline.NONE : stored;
  }

  @Override
  public boolean put(Bytes name, Bytes value, long deadlineOrKeep) {
    long field = find(name);
    if (field != ABSENT && (deadlineOrKeep == Deadline.KEEP || deadlineOrKeep == deadline(field))) {
      long old = Element.next(field);
      Element.write(splice(old, Element.next(old) - old, Element.bytesFor(value), 0), value);
    } else if (isTimed()) {
      long start = workshop.staging.clear().extend(bytesFor(name, value));
      Element.write(Element.write(start, name), value);
      placeStaged(field, deadlineOrKeep == Deadline.KEEP ? Deadline.NONE : deadlineOrKeep);
    } else {
      long gap = splice(Listpack.end(pack()), 0, bytesFor(name, value), 2);
      Element.write(Element.write(gap, name), value);
    }
    return field == ABSENT;
  }

  @Override
  public void setDeadline(long field, long deadline) {
    workshop.staging.clear().append(field, Element.skip(field, 2) - field);
    placeStaged(field, deadline);
  }

  @Override
  public boolean remove(Bytes name) {
    long field = find(name);
    if (field != ABSENT) {
      splice(field, Element.skip(field, stride()) - field, 0, -stride());
    }
    return field != ABSENT;
  }

  @Override
  public long earliestDue() {
    return Deadline.dueAt(size() == 0 ? Deadline.NONE : deadline(Listpack.first(pack())));
  }

  @Override
  public int collectDue(long now, NativeBuffer names) {
    int count = (int) countDue(now);
    long field = Listpack.first(pack());
    for (int i = 0; i < count; i++, field = Element.skip(field, stride())) {
      KeyRecord.append(names, name(field));
    }
    return count;
  }

  @Override
  public long countDue(long now) {
    int count = 0;
    for (long field = Listpack.first(pack());
        field < Listpack.end(pack()) && Deadline.dueAt(deadline(field)) <= now;
        field = Element.skip(field, stride())) {
      count++;
    }
    return count;
  }

  static long bytesFor(Bytes name, Bytes value) {
    return (long) Element.bytesFor(name) + Element.bytesFor(value);
  }

  long bytes() {
    return pack() - cell.address() + Listpack.bytes(pack());
  }

  /// Turns the plain form into the timed one.
  void makeRoomForDeadlines() {
    int count = (int) size();
    long bytes = bytes() + (long) count * Element.bytesFor(NO_DEADLINE);
    long timed = workshop.staging.clear().extend(bytes);
    long from = Listpack.first(pack());
    long to = Listpack.first(timed);
    for (int i = 0; i < count; i++) {
      long pairBytes = Element.skip(from, 2) - from;
      Memory.copy(from, to, pairBytes);
      from += pairBytes;
      to = Element.write(to + pairBytes, NO_DEADLINE);
    }
    Listpack.seal(timed, to, 3 * count);
    cell.resize(TIMED_PACK + bytes);
    Memory.copy(timed, cell.address() + TIMED_PACK, bytes);
    cell.values().setPartsDue(cell.key(), cell.entry(), HashIndex.NEVER);
  }

  /// Puts the staged name and value where `deadline` belongs, in place of the field `old` if any.
  private void placeStaged(long old, long deadline) {
    long stored = deadline == Deadline.NONE ? NO_DEADLINE : Math.max(deadline, NO_DEADLINE + 1);
    long pairBytes = workshop.staging.size();
    long bytes = pairBytes + Element.bytesFor(stored);
    // First at the old place, since only that step can fail.
    long at =
        old == ABSENT
            ? splice(Listpack.end(pack()), 0, bytes, 3)
            : splice(old, Element.skip(old, 3) - old, bytes, 0);
    Listpack.splice(pack(), at, bytes, 0, -3);
    long place = placeFor(deadline);
    Listpack.splice(pack(), place, 0, bytes, 3);
    Memory.copy(workshop.staging.address(), place, pairBytes);
    Element.write(place + pairBytes, stored);
  }

  private long placeFor(long deadline) {
    long end = Listpack.end(pack());
    long field = deadline == Deadline.NONE ? end : Listpack.first(pack());
    while (field < end && Deadline.dueAt(deadline(field)) < Deadline.dueAt(deadline)) {
      field = Element.skip(field, 3);
    }
    return field;
  }

  /// As [Listpack#splice], with the entry resized to fit. Returns the address of the gap.
  private long splice(long at, long removedBytes, long addedBytes, int countChange) {
    if (addedBytes == removedBytes) {
      return at;
    }
    long offset = at - cell.address();
    if (addedBytes > removedBytes) {
      cell.resize(bytes() + addedBytes - removedBytes);
    }
    Listpack.splice(pack(), cell.address() + offset, removedBytes, addedBytes, countChange);
    if (addedBytes < removedBytes) {
      cell.resize(bytes());
    }
    return cell.address() + offset;
  }

  private boolean isTimed() {
    return Entry.hasTimedParts(cell.entry());
  }

  private int stride() {
    return isTimed() ? 3 : 2;
  }

  private long pack() {
    return cell.address() + (isTimed() ? TIMED_PACK : 0);
  }
}
