package dev.larder.engine.keyspace;

import dev.larder.store.MemoryRefusedException;
import dev.larder.store.index.HashIndex;
import dev.larder.store.index.IndexWalker;

/// One numbered database: lookups, and the changes that suit a value of any type.
public final class Database {
  private static final long SNAPSHOT_WAIT_MILLIS = 10;

  private final Keyspace keyspace;
  private final int number;
  private final Entries entries;
  private final Snapshots snapshots;
  private final Strings strings;
  private final Values values;
  private final Arrivals arrivals;
  private final Key keyOfEntry;
  private Table table;

  Database(Keyspace keyspace, int number, Table table) {
    this.keyspace = keyspace;
    this.number = number;
    this.table = table;
    entries = keyspace.entries();
    snapshots = keyspace.snapshots();
    keyOfEntry = keyspace.newKey();
    strings = new Strings(this, keyspace);
    values = new Values(this, keyspace);
    arrivals = new Arrivals(this, keyspace);
  }

  public int number() {
    return number;
  }

  public Values values() {
    return values;
  }

  public Arrivals arrivals() {
    return arrivals;
  }

  public Strings strings() {
    return strings;
  }

  /// The number of keys, with those that have expired and still hold memory.
  public long size() {
    return table.index().size();
  }

  /// As [#size], for one slot of a cluster.
  public int keysIn(int slot) {
    return table.keysIn(slot);
  }

  public long keysWithDeadline() {
    return table.deadlines();
  }

  /// The number of hashes that have a field with a deadline.
  public long keysWithPartsDue() {
    return table.withPartsDue();
  }

  /// The mean time left to the keys that have a deadline.
  public long meanTimeToLiveMillis() {
    return table.deadlines() == 0 ? 0 : Math.max(0, table.meanDeadline() - keyspace.now());
  }

  /// No key, or part of one, expires before this time, which is [HashIndex#NEVER] if none has a
  /// deadline.
  public long earliestExpiry() {
    return table.index().earliestDue();
  }

  /// Gives entries in bulk, expired ones too: see [#dropIfExpired].
  public IndexWalker walker() {
    return table.index().walker();
  }

  /// A key's entry or [Entry#ABSENT], for a client that reads it: a use, and a hit or a miss.
  public long read(Key key) {
    return use(key, inspect(key));
  }

  /// As [#read] but not a use, for commands that describe a key.
  public long inspect(Key key) {
    long entry = peek(key);
    if (entry == Entry.ABSENT) {
      keyspace.stats().misses++;
      keyspace.notice(number, key, Event.MISS);
    } else {
      keyspace.stats().hits++;
    }
    keyspace.tap().noteRead(number, key, entry);
    return entry;
  }

  /// As [#read] but neither a hit nor a miss, for commands that are about to change a key.
  public long find(Key key) {
    return use(key, peek(key));
  }

  /// As [#read], and leaves no trace.
  public long peek(Key key) {
    return entryAt(liveSlot(key));
  }

  /// As [#peek], even if the key has expired.
  public long stored(Key key) {
    return entryAt(table.index().find(key.hash(), key));
  }

  /// As [#read], even for a client whose reads are not uses. Tells whether the key exists.
  public boolean touch(Key key) {
    long entry = inspect(key);
    if (entry != Entry.ABSENT) {
      keyspace.forceUse(key.hash(), entry);
    }
    return entry != Entry.ABSENT;
  }

  public boolean contains(Key key) {
    return peek(key) != Entry.ABSENT;
  }

  /// Whether `entry`, an address that may be stale, is still the entry of a key with that hash.
  public boolean holds(long hash, long entry) {
    return table.index().findMember(hash, entry) != HashIndex.ABSENT;
  }

  /// Removes a key, and tells whether it was there.
  public boolean remove(Key key) {
    return remove(key, Event.DEL);
  }

  /// Gives a key that exists a deadline, or [Deadline#NONE]. One that is not in the future removes
  /// it.
  public void setDeadline(Key key, long deadline) {
    if (deadline != Deadline.NONE && deadline <= keyspace.now() && !keyspace.isReplaying()) {
      remove(key);
      return;
    }
    changeDeadline(key, deadline);
    keyspace.effects().deadlineSet(number, key, deadline);
    keyspace.reportWrite(number, key, deadline == Deadline.NONE ? Event.PERSIST : Event.EXPIRE);
  }

  /// Stores a copy of an entry, from any database, with its deadline.
  public void putCopy(Key key, long source) {
    long slot = slotToChange(key);
    long entry = entries.duplicate(source, key);
    installAsNew(key, slot, entry);
    keyspace.noteCreation(key.hash(), entry);
    keyspace.reportWrite(number, key, Event.COPY_TO);
  }

  /// Gives a key that exists another name, or another database, in place of what is there.
  public void move(Key key, Database target, Key newKey) {
    boolean renaming = target.number == number;
    long source = HashIndex.memberAt(slotToChange(key));
    long slot = target.slotToChange(newKey);
    long entry = entries.copy(source, newKey);
    target.installAsNew(newKey, slot, entry);
    Entries.handOverBlocks(source, entry);
    remove(key, renaming ? Event.RENAME_FROM : Event.MOVE_FROM);
    keyspace.reportWrite(target.number, newKey, renaming ? Event.RENAME_TO : Event.MOVE_TO);
  }

  /// Tells whether an entry that [#walker] gave is past its deadline, and removes it unless a
  /// primary will.
  public boolean dropIfExpired(long entry) {
    if (!keyspace.hasPassed(Entry.deadline(entry))) {
      return false;
    }
    if (mayExpire(entry)) {
      Key key = keyOfEntry.moveToKeyOf(entry);
      expire(key, table.index().findMember(key.hash(), entry));
    }
    return true;
  }

  /// Removes an entry that [#walker] gave if it has expired, or else some of its parts that have.
  ///
  /// @return the number of keys and parts that went
  public int reclaim(long entry) {
    if (dropIfExpired(entry)) {
      return 1;
    }
    if (!values.hasPartsDue(entry)) {
      return 0;
    }
    Key key = keyspace.copyKeyOf(entry);
    if (snapshots.delaysChange(table, entry)) {
      table.reschedule(key.hash(), entry, keyspace.now() + SNAPSHOT_WAIT_MILLIS);
      return 0;
    }
    snapshots.saveIfUnsaved(table, entry);
    int parts = entries.typeOf(entry).expireParts(values, key, entry);
    long left = peek(key);
    if (left != Entry.ABSENT) {
      table.reschedule(key.hash(), left);
    }
    keyspace.effects().publishUnlessInCommand();
    return parts;
  }

  /// Leaves an entry that [#walker] gave as due for a later sweep.
  public void postpone(long entry) {
    table.reschedule(keyOfEntry.moveToKeyOf(entry).hash(), entry);
  }

  public void evict(Key key, long entry) {
    keyspace.stats().evicted++;
    drop(key, table.index().findMember(key.hash(), entry), Event.EVICTED);
  }

  /// Gives a key a new string, which the caller then writes and reports, and returns its entry.
  long put(Key key, int valueBytes, long deadlineOrKeep, boolean isUse) {
    long slot = slotToChange(key);
    long entry;
    if (slot == HashIndex.ABSENT) {
      entry =
          entries.create(
              key,
              valueBytes,
              valueBytes,
              deadlineOrKeep == Deadline.KEEP ? Deadline.NONE : deadlineOrKeep);
      install(key, slot, entry);
      keyspace.noteCreation(key.hash(), entry);
    } else {
      entry = overwrite(key, slot, valueBytes, deadlineOrKeep);
      if (isUse) {
        keyspace.noteUse(key.hash(), entry);
      }
    }
    return entry;
  }

  /// As [#peek], for a caller that will change the value in place.
  long peekToChange(Key key) {
    return entryAt(slotToChange(key));
  }

  /// Lengthens a value from [#peekToChange], and returns its entry from now on.
  long extend(Key key, long entry, int valueBytes) {
    return Entry.tryResize(entry, valueBytes)
        ? entry
        : rebuild(key, valueBytes, Entry.capacityToGrow(valueBytes), Entry.deadline(entry));
  }

  /// Moves the value of a key that exists into an entry of another shape, and returns that.
  long rebuild(Key key, int valueBytes, int capacity, long deadline) {
    long slot = slotToChange(key);
    long old = HashIndex.memberAt(slot);
    long entry = entries.copy(old, key, valueBytes, capacity, deadline);
    Entries.handOverBlocks(old, entry);
    install(key, slot, entry);
    return entry;
  }

  /// Returns the key's entry from now on.
  long changeDeadline(Key key, long deadline) {
    long slot = slotToChange(key);
    long entry = HashIndex.memberAt(slot);
    long oldDeadline = Entry.deadline(entry);
    if (!Entry.trySetDeadline(entry, deadline)) {
      return rebuild(key, Entry.valueBytes(entry), Entry.valueBytes(entry), deadline);
    }
    table.replace(slot, key.hash(), entry, oldDeadline, deadline);
    return entry;
  }

  void removeUnreported(Key key) {
    unlink(key, liveSlot(key));
  }

  Table table() {
    return table;
  }

  Table exchangeTable(Table replacement) {
    Table previous = table;
    table = replacement;
    return previous;
  }

  private long use(Key key, long entry) {
    if (entry != Entry.ABSENT) {
      keyspace.noteUse(key.hash(), entry);
    }
    return entry;
  }

  private static long entryAt(long slot) {
    return slot == HashIndex.ABSENT ? Entry.ABSENT : HashIndex.memberAt(slot);
  }

  private long liveSlot(Key key) {
    return liveSlot(key, false);
  }

  private long liveSlot(Key key, boolean toChange) {
    long slot = table.index().find(key.hash(), key);
    if (slot != HashIndex.ABSENT && keyspace.hasPassed(Entry.deadline(HashIndex.memberAt(slot)))) {
      if (toChange || mayExpire(HashIndex.memberAt(slot))) {
        expire(key, slot);
      }
      return HashIndex.ABSENT;
    }
    return slot;
  }

  private boolean mayExpire(long entry) {
    return !keyspace.keepsExpired() && !keyspace.foreignKeys().isArriving(entry);
  }

  long slotToChange(Key key) {
    long slot = liveSlot(key, true);
    if (slot != HashIndex.ABSENT) {
      snapshots.saveIfUnsaved(table, HashIndex.memberAt(slot));
    }
    return slot;
  }

  private long overwrite(Key key, long slot, int valueBytes, long deadlineOrKeep) {
    long old = HashIndex.memberAt(slot);
    long oldDeadline = Entry.deadline(old);
    long deadline = deadlineOrKeep == Deadline.KEEP ? oldDeadline : deadlineOrKeep;
    if (entries.tryReuse(old, key, valueBytes, deadline)) {
      table.replace(slot, key.hash(), old, oldDeadline, deadline);
      return old;
    }
    long entry = entries.create(key, valueBytes, valueBytes, deadline);
    Entry.setUsage(entry, Entry.lastUsed(old), Entry.heat(old));
    install(key, slot, entry);
    return entry;
  }

  /// As [#install], for a key that counts as new even if it takes another's place.
  void installAsNew(Key key, long slot, long entry) {
    install(key, slot, entry);
    if (slot != HashIndex.ABSENT) {
      keyspace.notice(number, key, Event.NEW);
    }
  }

  /// Links a new entry in, at the slot of the one it replaces if there is one.
  private void install(Key key, long slot, long entry) {
    if (slot != HashIndex.ABSENT) {
      long old = HashIndex.memberAt(slot);
      table.replace(slot, key.hash(), entry, Entry.deadline(old), Entry.deadline(entry));
      entries.free(old);
      return;
    }
    try {
      table.insert(key.hash(), entry, Entry.deadline(entry));
    } catch (MemoryRefusedException e) {
      entries.free(entry);
      throw e;
    }
    keyspace.notice(number, key, Event.NEW);
  }

  private boolean remove(Key key, Event event) {
    long slot = liveSlot(key);
    if (slot == HashIndex.ABSENT) {
      return false;
    }
    keyspace.effects().removed(number, key);
    keyspace.reportChange(number, key, event);
    unlink(key, slot);
    return true;
  }

  private void expire(Key key, long slot) {
    keyspace
        .stats()
        .countExpiry(keyspace.now() - Deadline.dueAt(Entry.deadline(HashIndex.memberAt(slot))));
    drop(key, slot, Event.EXPIRED);
  }

  private void drop(Key key, long slot, Event event) {
    keyspace.effects().dropped(number, key);
    keyspace.announce(number, key, event);
    unlink(key, slot);
  }

  /// Comes last, since `key` may be a view of the entry.
  private void unlink(Key key, long slot) {
    long entry = HashIndex.memberAt(slot);
    boolean takenOver = snapshots.takeOver(table, entry);
    table.remove(slot, key.hash(), Entry.deadline(entry));
    if (!takenOver) {
      entries.free(entry);
    }
  }
}
