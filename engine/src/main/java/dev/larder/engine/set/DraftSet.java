package dev.larder.engine.set;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.Values;
import dev.larder.store.LongList;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.NativeBuffer;

/// A set that no key holds yet. Closing it frees what was not [stored][#store].
public final class DraftSet extends SetView implements AutoCloseable {
  private final NativeBuffer buffer = new NativeBuffer();

  DraftSet(Workshop workshop) {
    super(workshop);
    buffer.extend(EMPTY_BYTES);
    format(INTEGERS);
  }

  /// Fills an empty draft with some of a set's members.
  void fill(SetView source, LongList members) {
    reserve(members.size());
    Algebra.forEachName(source, members, this::add);
  }

  /// Readies an empty draft for so many members.
  void reserve(long members) {
    if (callsForTable(members)) {
      becomeTable();
      table().expect(members);
    }
  }

  /// Fills an empty draft with a copy of a set's table.
  void copyTable(SetView source) {
    resize(source.bytes());
    Memory.copy(source.address(), address(), source.bytes());
    try {
      table().walker().duplicate(source.address() + BODY);
    } catch (MemoryRefusedException e) {
      format(INTEGERS);
      throw e;
    }
  }

  /// Hands a set that is not empty to a key, in place of whatever that holds, and reports it.
  public void store(Values values, Key key, Event event) {
    handTo(values, key);
    values.changed(key, event);
  }

  void handTo(Values values, Key key) {
    long entry = values.create(key, TypeCode.SET, Math.toIntExact(bytes()));
    Memory.copy(address(), Entry.valueAddress(entry), bytes());
    values.setOwnsBlocks(entry, form() == TABLE);
    format(INTEGERS);
  }

  @Override
  public void close() {
    if (form() == TABLE) {
      table().walker().releaseAll();
    }
    buffer.close();
  }

  @Override
  long address() {
    return buffer.address();
  }

  @Override
  void resize(long bytes) {
    buffer.extend(Math.max(0, bytes - buffer.size()));
  }

  @Override
  void becameTable() {}
}
