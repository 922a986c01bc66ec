package dev.larder.engine.keyspace;

import static java.util.Objects.requireNonNull;

import dev.larder.store.LongList;
import dev.larder.store.Prefetcher;
import dev.larder.store.index.HashIndex;
import org.jspecify.annotations.Nullable;

/// Pulls the buckets, and then the entries, of many keys into the processor's cache, so that their
/// misses overlap. It changes nothing: the commands look their keys up as usual.
public final class KeyPrefetcher {
  private static final int CAPACITY = 128;

  /// Beyond this the processor's own prefetcher has caught on.
  private static final int MOST_ENTRY_BYTES = 384;

  private final @Nullable HashIndex[] indexes = new HashIndex[CAPACITY];
  private final long[] hashes = new long[CAPACITY];
  private final LongList entries = new LongList();
  private final LongList lines = new LongList();
  private final LongList linesOfNewKeys = new LongList();
  private final Prefetcher prefetcher = new Prefetcher();
  private final int[] labels = new int[CAPACITY];

  /// For each entry, the number of its key.
  private final int[] keysOfEntries = new int[CAPACITY];

  private final Keyspace keyspace;
  private int size;

  public KeyPrefetcher(Keyspace keyspace) {
    this.keyspace = keyspace;
  }

  public boolean isFull() {
    return size == CAPACITY;
  }

  /// Adds a key, under a number of the caller's choice.
  public void add(Database database, long hash, int label) {
    HashIndex index = database.table().index();
    if (index.hasBuckets()) {
      indexes[size] = index;
      labels[size] = label;
      hashes[size++] = hash;
    }
  }

  /// Loads the keys added since the last call.
  public void load() {
    entries.clear();
    if (size > 1) {
      loadBuckets();
      loadEntries();
      loadRestOf(entries, lines, prefetcher);
    }
    size = 0;
  }

  /// The entries that the last [#load] took for those of its keys.
  public LongList entries() {
    return entries;
  }

  /// The label of the key of one of the [#entries].
  public int labelOf(int entry) {
    return labels[keysOfEntries[entry]];
  }

  private void loadBuckets() {
    lines.clear();
    for (int i = 0; i < size; i++) {
      lines.add(requireNonNull(indexes[i]).bucketFor(hashes[i]));
    }
    prefetcher.load(lines);
  }

  private void loadEntries() {
    linesOfNewKeys.clear();
    for (int i = 0; i < size; i++) {
      long entry = requireNonNull(indexes[i]).likelyMember(hashes[i], lines.get(i));
      if (entry != Entry.ABSENT) {
        keysOfEntries[entries.size()] = i;
        entries.add(entry);
      } else {
        keyspace.usageModel().addReadsOfNew(hashes[i], linesOfNewKeys);
      }
    }
    prefetcher.load(entries);
    prefetcher.load(linesOfNewKeys);
  }

  /// For entries whose first lines have been loaded.
  static void loadRestOf(LongList entries, LongList lines, Prefetcher prefetcher) {
    lines.clear();
    for (int i = 0; i < entries.size(); i++) {
      long entry = entries.get(i);
      Prefetcher.addLines(entry, Math.min(Entry.bytes(entry), MOST_ENTRY_BYTES), lines);
    }
    prefetcher.load(lines);
  }
}
