package dev.larder.engine.keyspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.store.Allocator;
import dev.larder.store.Hasher;
import dev.larder.store.Memory;
import dev.larder.store.MemoryRefusedException;
import dev.larder.store.NativeBuffer;
import dev.larder.store.index.IndexContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/// All databases, and what they share.
public final class Keyspace implements AutoCloseable {
  /// Upkeep is sliced by steps, but a step takes fifty times as long until it has been compiled.
  private static final long LONGEST_SLICE_NANOS = 500_000;

  private final Allocator allocator = new Allocator();
  private final Effects effects = new Effects();
  private final KeyspaceStats stats = new KeyspaceStats();
  private final Tap tap = new Tap();
  private final ForeignKeys foreignKeys = new ForeignKeys();
  private final NativeBuffer peekedBytes = new NativeBuffer();
  private final Key peeked;
  private final Hasher hasher;
  private final IndexContext indexContext;
  private final Snapshots snapshots;
  private final Entries entries;
  private final Reclaimer reclaimer;
  private final SliceTimer sliceTimer;
  private final Recency recency;
  private final UsageModel usageModel;
  private final Database[] databases;
  private KeyspaceListener[] listeners = {};

  private long now;
  private long changeCount;
  private long fullFlushes;
  private boolean replaying;
  private boolean following;
  private boolean paused;
  private boolean loading;
  private boolean ingesting;
  private boolean countingSlots;
  private boolean countingUse = true;
  private boolean noticing = true;

  public Keyspace(
      int databaseCount,
      Hasher hasher,
      Recency recency,
      UsageModel usageModel,
      LongSupplier nanoTime) {
    sliceTimer = new SliceTimer(nanoTime, LONGEST_SLICE_NANOS);
    this.hasher = hasher;
    peeked = newKey();
    indexContext = new IndexContext(allocator, hasher, Entry.KEY, Entry::dueAt);
    databases = new Database[databaseCount];
    snapshots =
        new Snapshots(
            sliceTimer,
            () -> Stream.of(databases).map(Database::table).toList(),
            this::bytesOf,
            entry -> entries().free(entry));
    entries = new Entries(allocator, snapshots);
    reclaimer = new Reclaimer(entries, snapshots, sliceTimer);
    this.recency = recency;
    this.usageModel = usageModel;
    Arrays.setAll(databases, number -> new Database(this, number, newTable()));
  }

  public int databaseCount() {
    return databases.length;
  }

  public List<Database> databases() {
    return List.of(databases);
  }

  public Database database(int number) {
    return databases[number];
  }

  /// The number of keys in all databases, with those that have expired and still hold memory.
  public long size() {
    long size = 0;
    for (Database database : databases) {
      size += database.size();
    }
    return size;
  }

  /// The time, in Unix milliseconds.
  public long now() {
    return now;
  }

  public void setTime(long nowMillis) {
    now = nowMillis;
    recency.observe(nowMillis);
  }

  /// Whether a key with this deadline has expired. While replaying none has: the stream says when
  /// keys go.
  public boolean hasPassed(long deadline) {
    return Deadline.hasPassed(deadline, now) && !replaying;
  }

  /// Whether what is past its deadline is only hidden, unless a client writes over it.
  public boolean keepsExpired() {
    return following || ingesting || standsStill();
  }

  /// Whether nothing may expire or be evicted: under `CLIENT PAUSE`, and during a load, whose later
  /// records rely on the keys so far.
  public boolean standsStill() {
    return paused || loading;
  }

  public void setPaused(boolean newPaused) {
    paused = newPaused;
  }

  public void setLoading(boolean newLoading) {
    loading = newLoading;
    snapshots.hold(loading);
  }

  /// Whether another cluster's writes are arriving, which rely on every key that came before.
  public boolean isIngesting() {
    return ingesting;
  }

  public void setIngesting(boolean newIngesting) {
    ingesting = newIngesting;
  }

  /// Whether a primary decides when keys go.
  public boolean isFollowing() {
    return following;
  }

  public void setFollowing(boolean newFollowing) {
    following = newFollowing;
  }

  /// The number of changes that commands have made. Expiry and eviction are not among them.
  public long changeCount() {
    return changeCount;
  }

  /// Counts a change that no listener hears of, as to what is saved beside the keys, so that its
  /// command enters the effect stream.
  public void countOtherChange() {
    changeCount++;
  }

  /// How often all databases have been emptied at once.
  public long fullFlushes() {
    return fullFlushes;
  }

  /// Starts a command, whose changes enter the effect stream together with those of any that it
  /// runs.
  ///
  /// @param replaying whether the command comes from an effect stream
  /// @param countingUse whether its lookups count as uses of their keys
  /// @param replayedAsChanges whether its changes, and not its request, enter the effect stream
  public void beginCommand(boolean replaying, boolean countingUse, boolean replayedAsChanges) {
    this.replaying = replaying;
    this.countingUse = countingUse;
    effects.beginCommand(replayedAsChanges);
  }

  public void endCommand() {
    snapshots.endEdit();
    effects.endCommand();
    replaying &= effects.isInCommand();
  }

  /// Empties databases. If `lazily`, or while a snapshot needs them, their entries are freed later.
  public void flush(List<Database> flushed, boolean lazily) {
    List<Database> filled = flushed.stream().filter(database -> database.size() > 0).toList();
    List<Table> empty = newTables(filled.size());
    fullFlushes += flushed.size() == databases.length ? 1 : 0;
    changeCount++;
    for (Database database : filled) {
      reclaimer.add(database.exchangeTable(empty.removeLast()));
      announceReplaced(database);
    }
    announceFlushedOrSwapped();
    if (!lazily) {
      reclaimer.finish();
    }
  }

  public void swap(Database first, Database second) {
    changeCount++;
    if (!first.equals(second)) {
      first.exchangeTable(second.exchangeTable(first.table()));
      // Ahead of the listeners, which may find that a key has expired in its new database.
      effects.swapped(first.number(), second.number());
      announceReplaced(first);
      announceReplaced(second);
      announceFlushedOrSwapped();
    }
  }

  /// While this is off, listeners hear of no new key. It is for values that are still being read.
  public void setNoticing(boolean newNoticing) {
    noticing = newNoticing;
  }

  public void listen(KeyspaceListener listener) {
    listeners = Arrays.copyOf(listeners, listeners.length + 1);
    listeners[listeners.length - 1] = listener;
  }

  public void stopListening(KeyspaceListener listener) {
    var others = new ArrayList<>(List.of(listeners));
    others.remove(listener);
    listeners = others.toArray(KeyspaceListener[]::new);
  }

  /// As [Database#peek].
  public long peek(KeyName name) {
    return databases[name.database()].peek(keyOf(name));
  }

  /// As [#peek], and leaves an expired key in memory.
  public long glance(KeyName name) {
    long entry = databases[name.database()].stored(keyOf(name));
    return entry != Entry.ABSENT && hasPassed(Entry.deadline(entry)) ? Entry.ABSENT : entry;
  }

  private Key keyOf(KeyName name) {
    peekedBytes.clear().append(name.text().getBytes(ISO_8859_1));
    return peeked.moveTo(peekedBytes.address(), name.text().length(), name.hash());
  }

  /// Teaches the keyspace a type, before the first value of it is made.
  public void register(ValueType type) {
    entries.register(type);
  }

  public ValueType typeOf(long entry) {
    return entries.typeOf(entry);
  }

  /// The memory that an entry takes, with the blocks that its value owns.
  public long bytesOf(long entry) {
    long owned = Entry.ownsBlocks(entry) ? typeOf(entry).ownedBytes(Entry.valueAddress(entry)) : 0;
    return Allocator.blockBytes(Entry.bytes(entry)) + owned;
  }

  public Key newKey() {
    return new Key(hasher);
  }

  /// Safe to use without the engine lock.
  public Hasher hasher() {
    return hasher;
  }

  public Allocator allocator() {
    return allocator;
  }

  public Effects effects() {
    return effects;
  }

  public Snapshots snapshots() {
    return snapshots;
  }

  public Reclaimer reclaimer() {
    return reclaimer;
  }

  public SliceTimer sliceTimer() {
    return sliceTimer;
  }

  public Recency recency() {
    return recency;
  }

  /// Begins to keep [a count for each slot][Database#keysIn]. Only while there are no keys.
  public void countSlots() {
    countingSlots = true;
    databases().forEach(database -> database.table().countSlots());
  }

  public ForeignKeys foreignKeys() {
    return foreignKeys;
  }

  public Tap tap() {
    return tap;
  }

  public KeyspaceStats stats() {
    return stats;
  }

  @Override
  public void close() {
    snapshots.abandon();
    // Only the check for leaks needs each entry freed: the allocator unmaps them all at once.
    if (Memory.CHECKED) {
      for (Database database : databases) {
        reclaimer.add(database.table());
      }
      reclaimer.finish();
    }
    entries.closeTypes();
    effects.close();
    peekedBytes.close();
    allocator.close();
  }

  Entries entries() {
    return entries;
  }

  /// An entry's key, which stays valid when the entry moves, until this or [#peek] is next called.
  Key copyKeyOf(long entry) {
    Entry.key(entry, peeked);
    peekedBytes.clear().append(peeked.address(), peeked.length());
    return peeked.moveTo(peekedBytes.address(), peeked.length(), Key.UNHASHED);
  }

  UsageModel usageModel() {
    return usageModel;
  }

  boolean isReplaying() {
    return replaying;
  }

  void noteCreation(long hash, long entry) {
    Entry.setUsage(entry, recency.use(this), usageModel.heatOfNew(hash));
  }

  void noteUse(long hash, long entry) {
    if (countingUse) {
      forceUse(hash, entry);
    }
  }

  void forceUse(long hash, long entry) {
    int heat = usageModel.heatAfterUse(hash, entry);
    Entry.setUsage(entry, recency.use(this), heat);
  }

  void reportWrite(int database, Key key, Event event) {
    usageModel.written(key.hash());
    reportChange(database, key, event);
  }

  void reportChange(int database, Key key, Event event) {
    changeCount++;
    announce(database, key, event);
  }

  void announce(int database, Key key, Event event) {
    tap.noteChange(databases[database], key, event);
    for (KeyspaceListener listener : listeners) {
      listener.changed(database, key, event);
    }
  }

  void notice(int database, Key key, Event event) {
    if (!noticing) {
      return;
    }
    for (KeyspaceListener listener : listeners) {
      listener.noticed(database, key, event);
    }
  }

  private void announceFlushedOrSwapped() {
    for (KeyspaceListener listener : listeners) {
      listener.flushedOrSwapped();
    }
  }

  private void announceReplaced(Database database) {
    for (KeyspaceListener listener : listeners) {
      listener.replaced(database.number());
    }
  }

  /// All or none, so that a refusal of memory cannot leave a flush half done.
  private List<Table> newTables(int count) {
    var tables = new ArrayList<Table>();
    try {
      while (tables.size() < count) {
        tables.add(newTable());
        if (countingSlots) {
          tables.getLast().countSlots();
        }
      }
    } catch (MemoryRefusedException e) {
      tables.forEach(Table::free);
      throw e;
    }
    return tables;
  }

  Table newTable() {
    return new Table(allocator, indexContext);
  }
}
