package dev.larder.engine.keyspace;

import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import org.jspecify.annotations.Nullable;

/// The string values of a database. A value that it returns is a view, valid until its next call.
/// Asking for the value of a key of another type throws [WrongTypeException].
public final class Strings {
  private final Database database;
  private final Keyspace keyspace;
  private final Bytes view = new Bytes();

  Strings(Database database, Keyspace keyspace) {
    this.database = database;
    this.keyspace = keyspace;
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
    return Entry.requireType(entry, TypeCode.STRING) == Entry.ABSENT
        ? null
        : Entry.value(entry, view);
  }

  /// Stores a value in place of whatever the key holds. This is a use of the key.
  public void put(Key key, Bytes value, long deadline) {
    fill(key, database.put(key, value.length(), deadline, true), value, Event.SET);
    noticeDeadline(key, deadline);
  }

  /// As [#put], for a command whose lookup has already counted as the use.
  public void update(Key key, Bytes value, long deadline, Event event) {
    fill(key, database.put(key, value.length(), deadline, false), value, event);
    noticeDeadline(key, deadline);
  }

  /// Writes `part` into the value at `offset`, and returns the value's length. A missing key counts
  /// as empty, and any gap before `offset` is filled with zeros.
  public int write(Key key, int offset, Bytes part, Event event) {
    Bytes value = edit(key, Math.addExact(offset, part.length()), event);
    Memory.copy(part.address(), value.address() + offset, part.length());
    return value.length();
  }

  /// Reports a change, and returns the value for the caller to make it in place. The value is first
  /// extended with zeros to `leastBytes`. A missing key counts as empty.
  public Bytes edit(Key key, int leastBytes, Event event) {
    long entry = Entry.requireType(database.peekToChange(key), TypeCode.STRING);
    if (entry == Entry.ABSENT) {
      entry = database.put(key, leastBytes, Deadline.NONE, false);
      Memory.fill(Entry.valueAddress(entry), leastBytes, 0);
    } else if (Entry.valueBytes(entry) < leastBytes) {
      int oldLength = Entry.valueBytes(entry);
      entry = database.extend(key, entry, leastBytes);
      Memory.fill(Entry.valueAddress(entry) + oldLength, leastBytes - oldLength, 0);
    }
    Entry.markEdited(entry);
    keyspace.reportWrite(database.number(), key, event);
    return Entry.value(entry, view);
  }

  /// Reports a change, and returns the address of `length` bytes for the caller to fill, which take
  /// the place of whatever the key holds.
  public long overwrite(Key key, int length, long deadline, Event event) {
    long entry = database.put(key, length, deadline, false);
    Entry.markEdited(entry);
    keyspace.reportWrite(database.number(), key, event);
    return Entry.valueAddress(entry);
  }

  private void noticeDeadline(Key key, long deadline) {
    if (deadline != Deadline.NONE && deadline != Deadline.KEEP) {
      keyspace.notice(database.number(), key, Event.EXPIRE);
    }
  }

  private void fill(Key key, long entry, Bytes value, Event event) {
    Memory.copy(value.address(), Entry.valueAddress(entry), value.length());
    keyspace.effects().stringPut(database.number(), key, value, Entry.deadline(entry));
    keyspace.reportWrite(database.number(), key, event);
  }
}
