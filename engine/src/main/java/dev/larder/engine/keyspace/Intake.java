package dev.larder.engine.keyspace;

import dev.larder.store.LongList;
import dev.larder.store.Prefetcher;
import dev.larder.store.index.HashIndex;

/// Adds new strings to a database many at a time, so that the cache misses in its index overlap. It
/// reports nothing. Whatever was added must be [linked][#link] or [dropped][#drop] before anything
/// else uses the keyspace.
public final class Intake {
  private static final int BATCH = 64;

  private final Keyspace keyspace;
  private final LongList entries = new LongList();
  private final LongList hashes = new LongList();
  private final LongList buckets = new LongList();
  private final Prefetcher prefetcher = new Prefetcher();
  private final Key view;

  public Intake(Keyspace keyspace) {
    this.keyspace = keyspace;
    view = keyspace.newKey();
  }

  /// Sizes a database's index for so many keys in all. Call [#trim] once they have come.
  public void expect(Database database, long keys) {
    database.table().index().reserve(keys);
  }

  /// Gives back the room for keys that were expected in vain.
  public void trim() {
    keyspace.databases().forEach(database -> database.table().index().trim());
  }

  public boolean isFull() {
    return entries.size() == BATCH;
  }

  /// Returns an entry whose value the caller then fills.
  public long add(Key key, int valueBytes, long deadline) {
    long entry = keyspace.entries().create(key, valueBytes, valueBytes, deadline);
    keyspace.noteCreation(key.hash(), entry);
    entries.add(entry);
    hashes.add(key.hash());
    return entry;
  }

  /// Puts what was added in a database, and tells whether every key was new to it.
  public boolean link(Database database) {
    Table table = database.table();
    prefetchBuckets(table.index());
    for (int last = entries.size() - 1; last >= 0; last--) {
      long entry = entries.get(last);
      if (table.index().find(hashes.get(last), Entry.key(entry, view)) != HashIndex.ABSENT) {
        return false;
      }
      table.insert(hashes.get(last), entry, Entry.deadline(entry));
      entries.truncate(last);
    }
    hashes.clear();
    return true;
  }

  /// Frees what is not linked.
  public void drop() {
    entries.stream().forEach(keyspace.entries()::free);
    entries.clear();
    hashes.clear();
  }

  private void prefetchBuckets(HashIndex index) {
    if (index.hasBuckets()) {
      buckets.clear();
      for (int i = 0; i < hashes.size(); i++) {
        buckets.add(index.bucketFor(hashes.get(i)));
      }
      prefetcher.load(buckets);
    }
  }
}
