package dev.larder.engine.keyspace;

import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// The values of a database that are not strings, for the classes that know their layouts.
///
/// A change takes three steps: [#findToChange] or [#create]; writing to the value; and, if anything
/// did change, [#changed]. The lookups throw [WrongTypeException] for a key of another type.
public final class Values {
  private final Database database;
  private final Keyspace keyspace;

  Values(Database database, Keyspace keyspace) {
    this.database = database;
    this.keyspace = keyspace;
  }

  /// A key's entry or [Entry#ABSENT], for a client that [reads][Database#read] it.
  public long read(Key key, TypeCode type) {
    return Entry.requireType(database.read(key), type);
  }

  /// A key's entry or [Entry#ABSENT], which the caller may then change.
  public long findToChange(Key key, TypeCode type) {
    long entry = Entry.requireType(database.find(key), type);
    if (entry != Entry.ABSENT) {
      keyspace.snapshots().saveUnlessEditing(database.table(), entry);
    }
    return entry;
  }

  /// Gives a key a value of `valueBytes` zeros and no deadline, in place of whatever it holds.
  public long create(Key key, TypeCode type, int valueBytes) {
    long entry = database.put(key, valueBytes, Deadline.NONE, false);
    Entry.setType(entry, type);
    Memory.fill(Entry.valueAddress(entry), valueBytes, 0);
    return entry;
  }

  /// Cuts or extends a value, keeping its start, and returns its entry from now on.
  ///
  /// Cutting cannot fail: with no memory for a smaller entry, the value keeps its size. So a layout
  /// records its own length.
  public long resize(Key key, long entry, int valueBytes) {
    if (Entry.tryResizeWithinBlock(entry, valueBytes)) {
      return entry;
    }
    try {
      return database.rebuild(key, valueBytes, valueBytes, Entry.deadline(entry));
    } catch (MemoryRefusedException e) {
      if (valueBytes > Entry.valueBytes(entry)) {
        throw e;
      }
      return entry;
    }
  }

  /// Says whether a value is now the root of blocks that the keyspace must free and move with it.
  public void setOwnsBlocks(long entry, boolean ownsBlocks) {
    Entry.setOwnsBlocks(entry, ownsBlocks);
  }

  /// Says when a value's parts next [fall due][Deadline#dueAt], so that they are
  /// [reclaimed][ValueType#expireParts] then. From the first call on, the value's first 8 bytes
  /// hold that time.
  public void setPartsDue(Key key, long entry, long dueAt) {
    if (!Entry.hasTimedParts(entry) || Entry.partsDueAt(entry) != dueAt) {
      database.table().setPartsDue(key.hash(), entry, dueAt);
    }
  }

  /// Whether parts of a value may have expired. While replaying none has.
  public boolean hasPartsDue(long entry) {
    return Entry.partsDueAt(entry) <= keyspace.now() && !keyspace.isReplaying();
  }

  /// Whether a caller that only [#read] a value may remove its expired parts. It must not make a
  /// snapshot save all of a large one at once.
  public boolean mayExpireParts(long entry) {
    return !keyspace.keepsExpired() && Entry.epoch(entry) == keyspace.snapshots().epoch();
  }

  /// Reports that parts expired, which is no command's change.
  public void partsExpired(Key key, Event event, int count) {
    keyspace.stats().expiredParts += count;
    keyspace.announce(database.number(), key, event);
  }

  /// Reports a change, once for each command and key. If it left the value empty, remove the key
  /// next.
  public void changed(Key key, Event event) {
    keyspace.reportWrite(database.number(), key, event);
  }

  /// Removes a key whose last element has gone. The effect that removed that implies this.
  public void removeEmptied(Key key) {
    keyspace.announce(database.number(), key, Event.DEL);
    database.removeUnreported(key);
  }

  /// Starts an effect, whose `moreWords` after its key the caller then writes. Null if no one wants
  /// effects.
  public @Nullable RespWriter effect(String command, Bytes key, int moreWords) {
    Effects effects = keyspace.effects();
    return effects.isWanted() ? effects.add(database.number(), 2 + moreWords, command, key) : null;
  }

  /// As [#effect], for parts that have expired.
  public @Nullable RespWriter expiryEffect(String command, Bytes key, int moreWords) {
    Effects effects = keyspace.effects();
    return effects.isWanted()
        ? effects.add(Audience.ALL, database.number(), 2 + moreWords, command, key)
        : null;
  }

  /// Counts a change that no reader of the key's value would notice, and so no listener hears of.
  public void changedUnseen() {
    keyspace.countOtherChange();
  }

  /// Frees, in slices if they are many, the blocks that `filler` gives to a root of zeros.
  public void discard(TypeCode type, int rootBytes, LongConsumer filler) {
    long entry = keyspace.entries().create(new Bytes(), rootBytes, rootBytes, Deadline.NONE);
    Entry.setType(entry, type);
    Entry.setOwnsBlocks(entry, true);
    Memory.fill(Entry.valueAddress(entry), rootBytes, 0);
    try {
      filler.accept(Entry.valueAddress(entry));
    } finally {
      keyspace.entries().free(entry);
    }
  }

  /// Undoes [#create] for a key that was missing, when not even a first element could be added.
  public void abandon(Key key) {
    database.removeUnreported(key);
  }
}
