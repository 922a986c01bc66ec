package dev.larder.engine.hash;

import dev.larder.engine.collection.Cell;
import dev.larder.engine.collection.Members;
import dev.larder.engine.command.Call;
import dev.larder.engine.keyspace.Entry;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.TypeCode;
import dev.larder.engine.keyspace.Values;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.resp.RespWriter;
import dev.larder.store.Bytes;
import dev.larder.store.LongList;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.NativeBuffer;
import dev.larder.store.index.KeyRecord;
import dev.larder.store.packed.Listpack;
import dev.larder.store.table.PackedTable;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/// A movable view of the hash that a key holds. It starts as [PackedFields], and becomes
/// [TableFields] for good once it outgrows the settings.
///
/// A change takes three steps: [#findToChange] or [#create]; the edits; and [#finish], even if they
/// fail. Bytes that are passed in must not lie in a hash.
public final class HashView implements Members {
  /// The field that a failed lookup gives.
  public static final long ABSENT = Fields.ABSENT;

  private static final Event EXPIRED = new Event("hexpired", 'h', true);

  private final Workshop workshop;
  private final EngineSettings settings;
  private final Cell cell = new Cell();
  private final PackedFields packed;
  private final TableFields table;
  private final Bytes expiredName = new Bytes();
  private boolean large;

  /// Whether expired fields are passed over, where they would otherwise be reclaimed.
  private boolean hiding;

  HashView(Workshop workshop) {
    this.workshop = workshop;
    settings = workshop.settings;
    packed = new PackedFields(cell, workshop);
    table = new TableFields(workshop);
  }

  /// Views a hash's entry, only to read it.
  public HashView moveTo(long entry) {
    cell.moveTo(entry);
    hiding = Entry.hasTimedParts(entry);
    noteForm();
    return this;
  }

  /// Views a key's hash for a client that reads it, and tells whether there is one.
  public boolean read(Values values, Key key) {
    boolean exists = moveTo(values, key, values.read(key, TypeCode.HASH));
    hiding = exists && mayHaveExpiredFields() && !values.mayExpireParts(cell.entry());
    return exists;
  }

  /// Views a key's hash in order to change it, and tells whether there is one.
  public boolean findToChange(Values values, Key key) {
    return moveTo(values, key, values.findToChange(key, TypeCode.HASH));
  }

  /// Gives a key an empty hash, with room for a first field.
  public void create(Values values, Key key, Bytes name, Bytes value) {
    long room = isShort(name, value) ? PackedFields.bytesFor(name, value) : 0;
    int bytes = Listpack.EMPTY_BYTES + (int) Math.min(room, Short.MAX_VALUE);
    moveTo(values, key, values.create(key, TypeCode.HASH, bytes));
    Listpack.create(cell.address());
  }

  /// As [Cell#finish].
  public void finish(boolean changed, Event event) {
    reschedule();
    cell.finish(changed, event, size() == 0);
  }

  /// With the fields that have expired and still hold memory.
  @Override
  public long size() {
    return fields().size();
  }

  @Override
  public boolean isPacked() {
    return !large;
  }

  /// With the fields that have expired: see [#hasExpired].
  @Override
  public long scan(long cursor, long wanted, LongList found) {
    return fields().scan(cursor, wanted, found);
  }

  @Override
  public long random(RandomGenerator random) {
    return fields().random(random);
  }

  @Override
  public Bytes name(long field) {
    return fields().name(field);
  }

  @Override
  public void dropHidden(LongList found) {
    if (mayHaveExpiredFields()) {
      found.retain(field -> !hasExpired(field));
    }
  }

  /// The field of that name, or [#ABSENT]. It may have expired: see [#reclaim].
  public long find(Bytes name) {
    long field = fields().find(name);
    return hiding && field != ABSENT && hasExpired(field) ? ABSENT : field;
  }

  /// A field's value, until the next call of this method.
  public Bytes value(long field) {
    return fields().value(field);
  }

  /// The value of the field of that name, as [#find] and [#value] give it, or null.
  public @Nullable Bytes get(Bytes name) {
    long field = find(name);
    return field == ABSENT ? null : value(field);
  }

  public long deadline(long field) {
    return fields().deadline(field);
  }

  public boolean hasExpired(long field) {
    return workshop.keyspace.hasPassed(deadline(field));
  }

  /// Tells whether the field is new. If memory is refused, the fields are as they were.
  public boolean put(Bytes name, Bytes value, long deadlineOrKeep) {
    if (!large && !staysPacked(name, value)) {
      becomeTable();
    }
    if (deadlineOrKeep >= 0) {
      allowDeadlines();
    }
    return fields().put(name, value, deadlineOrKeep);
  }

  /// Takes the large form now if `count` fields are about to be put, and call for it anyway.
  public void expect(long count) {
    if (!large && count > settings.hashMaxListpackEntries) {
      becomeTable();
    }
  }

  /// The names and values of a hash that is not [packed][#isPacked].
  PackedTable pairs() {
    return table.table();
  }

  boolean remove(Bytes name) {
    return fields().remove(name);
  }

  /// Takes a form that has room for deadlines. Handles from before are no longer valid.
  void allowDeadlines() {
    if (!Entry.hasTimedParts(cell.entry())) {
      packed.makeRoomForDeadlines();
    }
  }

  /// Only after [#allowDeadlines], or for a field that has one.
  void setDeadline(long field, long deadline) {
    fields().setDeadline(field, deadline);
  }

  boolean mayHaveExpiredFields() {
    return cell.values().hasPartsDue(cell.entry());
  }

  /// Reclaims the expired fields among those that a request names, at every `step`th word from
  /// `firstWord` on. Tells whether the hash still exists.
  boolean reclaim(Call call, int firstWord, int step) {
    if (hiding || !mayHaveExpiredFields()) {
      return true;
    }
    NativeBuffer names = workshop.expiredNames.clear();
    int count = 0;
    for (int word = firstWord; word < call.wordCount(); word += step) {
      long field = find(call.word(word));
      if (field != ABSENT && hasExpired(field)) {
        KeyRecord.append(names, call.word(word));
        count++;
      }
    }
    return count == 0 || removeExpired(names, count);
  }

  /// The fields that have not expired, or null if there are none.
  @Nullable Members live() {
    if (hiding) {
      long live = size() - fields().countDue(workshop.keyspace.now());
      return live == 0 ? null : new LiveFields(this, live);
    }
    return reclaimAll() ? this : null;
  }

  /// Reclaims every expired field, and tells whether the hash still exists.
  private boolean reclaimAll() {
    boolean exists = true;
    while (exists && mayHaveExpiredFields()) {
      NativeBuffer names = workshop.expiredNames.clear();
      exists = removeExpired(names, fields().collectDue(workshop.keyspace.now(), names));
    }
    return exists;
  }

  /// As [ValueType#expireParts].
  int reclaimSome(Values values, Key key, long entry) {
    moveTo(values, key, entry);
    NativeBuffer names = workshop.expiredNames.clear();
    int count = fields().collectDue(workshop.keyspace.now(), names);
    removeExpired(names, count);
    return count;
  }

  private boolean removeExpired(NativeBuffer names, int count) {
    Values values = cell.values();
    if (count > 0) {
      RespWriter effect = values.expiryEffect("HDEL", cell.key(), count);
      long record = names.address();
      int removed = 0;
      for (int i = 0; i < count; i++, record = KeyRecord.end(record)) {
        KeyRecord.read(record, expiredName);
        if (effect != null) {
          effect.bulk(expiredName);
        }
        removed += remove(expiredName) ? 1 : 0;
      }
      values.partsExpired(cell.key(), EXPIRED, removed);
    }
    reschedule();
    boolean exists = size() > 0;
    if (!exists) {
      values.removeEmptied(cell.key());
    }
    return exists;
  }

  void reschedule() {
    if (Entry.hasTimedParts(cell.entry())) {
      cell.values().setPartsDue(cell.key(), cell.entry(), fields().earliestDue());
    }
  }

  private boolean staysPacked(Bytes name, Bytes value) {
    return isShort(name, value)
        && packed.bytes() + name.length() + value.length() <= Cell.MOST_PACKED_BYTES
        && (packed.size() < settings.hashMaxListpackEntries || packed.find(name) != ABSENT);
  }

  private boolean isShort(Bytes name, Bytes value) {
    return Math.max(name.length(), value.length()) <= settings.hashMaxListpackValue;
  }

  private void becomeTable() {
    long root = workshop.staging.clear().extendWithZeros(TableFields.ROOT_BYTES);
    table.moveTo(root);
    LongList all = packed.collectAll(new LongList());
    try {
      for (int i = 0; i < all.size(); i++) {
        long field = all.get(i);
        table.put(packed.name(field), packed.value(field), packed.deadline(field));
      }
      cell.resize(TableFields.ROOT_BYTES);
    } catch (MemoryRefusedException e) {
      table.releaseAll();
      throw e;
    }
    table.handOver(cell.address());
    cell.values().setOwnsBlocks(cell.entry(), true);
    cell.values().setPartsDue(cell.key(), cell.entry(), table.earliestDue());
    large = true;
  }

  private boolean moveTo(Values values, Key key, long entry) {
    if (entry != Entry.ABSENT) {
      cell.moveTo(values, key, entry);
      hiding = false;
      noteForm();
    }
    return entry != Entry.ABSENT;
  }

  private void noteForm() {
    large = Entry.ownsBlocks(cell.entry());
    table.moveTo(cell.address());
  }

  private Fields fields() {
    return large ? table : packed;
  }
}
