package dev.larder.engine.collection;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.Values;
import org.jspecify.annotations.Nullable;

/// The place of a collection: the value of a key's entry, which moves as it is resized.
public final class Cell {
  /// No settings make a collection stay packed beyond this, which keeps sizes within an `int`.
  public static final int MOST_PACKED_BYTES = 1 << 30;

  /// A value that shrinks keeps this much spare room, so that adding and removing by turns seldom
  /// moves it.
  private static final int SPARE_BYTES = 64;

  private @Nullable Values values;
  private @Nullable Key key;
  private long entry;
  private long address;

  /// Views a value only to read it.
  public void moveTo(long entry) {
    this.entry = entry;
    address = entry == Entry.ABSENT ? 0 : Entry.valueAddress(entry);
  }

  /// Views a value that was [found to change][Values#findToChange], or created, or the place of one
  /// that is [Entry#ABSENT].
  public void moveTo(Values values, Key key, long entry) {
    this.values = values;
    this.key = key;
    moveTo(entry);
  }

  public long entry() {
    return entry;
  }

  public long address() {
    return address;
  }

  public Values values() {
    return requireNonNull(values);
  }

  public Key key() {
    return requireNonNull(key);
  }

  /// As [Values#resize], but may leave room to spare.
  public void resize(long bytes) {
    long spare = Entry.valueBytes(entry) - bytes;
    if (spare < 0 || spare > SPARE_BYTES + bytes / 8) {
      moveTo(values().resize(key(), entry, Math.toIntExact(bytes)));
    }
  }

  /// Ends a command's work on the value, and removes the key if that left it empty.
  public void finish(boolean changed, Event event, boolean empty) {
    if (changed) {
      values().changed(key(), event);
    }
    if (empty && changed) {
      values().removeEmptied(key());
    } else if (empty) {
      values().abandon(key());
    }
  }
}
