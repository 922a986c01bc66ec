package dev.larder.engine.keyspace;

import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import org.jspecify.annotations.Nullable;

/// The string values of a database. A value that it returns is a view, valid until its next call.
public final class Strings {
  private final Database database;
  private final Effects effects;
  private final Bytes view = new Bytes();

  Strings(Database database, Effects effects) {
    this.database = database;
    this.effects = effects;
  }

  /// A key's value, for a client that [reads][Database#read] it.
  public @Nullable Bytes read(Key key) {
    return valueOf(database.read(key));
  }

  /// A key's value, for a command that is [about to change][Database#find] it.
  public @Nullable Bytes find(Key key) {
    return valueOf(database.find(key));
  }

  public @Nullable Bytes valueOf(long entry) {
    return entry == Entry.ABSENT ? null : Entry.value(entry, view);
  }

  /// Stores a value in place of whatever the key holds. This is a use of the key.
  public void put(Key key, Bytes value, long deadline) {
    fill(key, database.put(key, value.length(), deadline, true, Event.SET), value);
  }

  /// As [#put], for a command whose lookup has already counted as the use.
  public void update(Key key, Bytes value, long deadline, Event event) {
    fill(key, database.put(key, value.length(), deadline, false, event), value);
  }

  /// Writes `part` into the value at `offset`, and returns the value's length. A missing key counts
  /// as empty, and any gap before `offset` is filled with zeros.
  public int write(Key key, int offset, Bytes part, Event event) {
    Bytes old = valueOf(database.peek(key));
    int oldLength = old == null ? 0 : old.length();
    int length = Math.max(oldLength, Math.addExact(offset, part.length()));
    long entry =
        old == null
            ? database.put(key, length, Deadline.NONE, false, event)
            : database.edit(key, length, event);
    long value = Entry.valueAddress(entry);
    if (offset > oldLength) {
      Memory.fill(value + oldLength, offset - oldLength, 0);
    }
    Memory.copy(part.address(), value + offset, part.length());
    return length;
  }

  private void fill(Key key, long entry, Bytes value) {
    Memory.copy(value.address(), Entry.valueAddress(entry), value.length());
    effects.stringPut(database.number(), key, value, Entry.deadline(entry));
  }
}
