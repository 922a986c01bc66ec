package dev.larder.engine.set;

import dev.larder.engine.collection.Cell;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.Values;
import dev.larder.store.Bytes;
import dev.larder.store.Decimal;
import dev.larder.store.packed.Element;
import dev.larder.store.packed.Listpack;

/// A movable view of the set that a key holds.
public final class StoredSet extends SetView {
  private final Cell cell = new Cell();

  StoredSet(Workshop workshop) {
    super(workshop);
  }

  /// Views a set's entry, only to read it.
  public StoredSet moveTo(long entry) {
    cell.moveTo(entry);
    return this;
  }

  /// Views a key's set for a client that reads it, and tells whether there is one.
  boolean read(Values values, Key key) {
    return moveTo(values, key, values.read(key, TypeCode.SET));
  }

  /// Views a key's set in order to change it, and tells whether there is one. End with [#finish].
  boolean findToChange(Values values, Key key) {
    return moveTo(values, key, values.findToChange(key, TypeCode.SET));
  }

  /// Gives a key an empty set, with the form and the room for `member`. End with [#finish].
  void create(Values values, Key key, Bytes member, long longestPackedMember) {
    boolean integer = Decimal.isValid(Decimal.parse(member), member);
    int bytes =
        integer || member.length() > longestPackedMember
            ? EMPTY_BYTES + Short.BYTES
            : BODY + Listpack.EMPTY_BYTES + Element.bytesFor(member);
    moveTo(values, key, values.create(key, TypeCode.SET, bytes));
    format(integer ? INTEGERS : PACKED);
  }

  /// As [Cell#finish].
  void finish(boolean changed, Event event) {
    cell.finish(changed, event, size() == 0);
  }

  @Override
  long address() {
    return cell.address();
  }

  @Override
  void resize(long bytes) {
    cell.resize(bytes);
  }

  @Override
  void becameTable() {
    cell.values().setOwnsBlocks(cell.entry(), true);
  }

  private boolean moveTo(Values values, Key key, long entry) {
    if (entry != Entry.ABSENT) {
      cell.moveTo(values, key, entry);
    }
    return entry != Entry.ABSENT;
  }
}
