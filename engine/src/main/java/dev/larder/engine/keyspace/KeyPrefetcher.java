package dev.larder.engine.keyspace;

import static java.util.Objects.requireNonNull;

import dev.larder.store.LongList;
import dev.larder.store.Prefetcher;
import dev.larder.store.index.HashIndex;
import org.jspecify.annotations.Nullable;

/// Pulls the buckets, and then the entries, of many keys into the processor's cache, so that their
/// misses overlap. It does the same for a member of each large collection. It changes nothing: the
/// commands look their keys up as usual.
public final class KeyPrefetcher {
  private static final int CAPACITY = 128;
  private static final int CACHE_LINE = 64;

  /// Beyond this the processor's own prefetcher has caught on.
  private static final int MOST_ENTRY_BYTES = 6 * CACHE_LINE;

  private final @Nullable HashIndex[] indexes = new HashIndex[CAPACITY];
  private final long[] hashes = new long[CAPACITY];
  private final LongList entries = new LongList();
  private final LongList lines = new LongList();
  private final LongList linesOfNewKeys = new LongList();
  private final Prefetcher prefetcher = new Prefetcher();
  private final long[] memberAddresses = new long[CAPACITY];
  private final int[] memberLengths = new int[CAPACITY];

  /// For each entry, the number of its key.
  private final int[] keysOfEntries = new int[CAPACITY];

  private final LongList collections = new LongList();
  private final LongList memberHashes = new LongList();
  private final Keyspace keyspace;
  private int size;

  public KeyPrefetcher(Keyspace keyspace) {
    this.keyspace = keyspace;
  }

  public boolean isFull() {
    return size == CAPACITY;
  }

  /// Adds a key, and the name of a member that will be looked up in it unless its length is 0.
  public void add(Database database, long hash, long memberAddress, int memberLength) {
    HashIndex index = database.table().index();
    if (index.hasBuckets()) {
      indexes[size] = index;
      memberAddresses[size] = memberAddress;
      memberLengths[size] = memberLength;
      hashes[size++] = hash;
    }
  }

  /// Loads the keys added since the last call.
  public void load() {
    if (size > 1) {
      loadBuckets();
      loadEntries();
      loadRestOfEntries();
      loadMemberBuckets();
      loadMembers();
    }
    size = 0;
  }

  private void loadBuckets() {
    lines.clear();
    for (int i = 0; i < size; i++) {
      lines.add(requireNonNull(indexes[i]).bucketFor(hashes[i]));
    }
    prefetcher.load(lines);
  }

  private void loadEntries() {
    entries.clear();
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

  private void loadRestOfEntries() {
    lines.clear();
    for (int i = 0; i < entries.size(); i++) {
      long entry = entries.get(i);
      // Processors fetch the next line by themselves.
      long end =
          Entry.valueBytes(entry) <= CACHE_LINE
              ? entry
              : entry + Math.min(Entry.bytes(entry), MOST_ENTRY_BYTES);
      for (long line = (entry & -CACHE_LINE) + CACHE_LINE; line < end; line += CACHE_LINE) {
        lines.add(line);
      }
    }
    prefetcher.load(lines);
  }

  private void loadMemberBuckets() {
    lines.clear();
    collections.clear();
    memberHashes.clear();
    for (int i = 0; i < entries.size(); i++) {
      long entry = entries.get(i);
      int key = keysOfEntries[i];
      if (memberLengths[key] > 0 && Entry.ownsBlocks(entry)) {
        long hash = keyspace.hasher().hash(memberAddresses[key], memberLengths[key]);
        collections.add(entry);
        memberHashes.add(hash);
        lines.add(keyspace.typeOf(entry).bucketFor(Entry.valueAddress(entry), hash));
      }
    }
    prefetcher.load(lines);
  }

  private void loadMembers() {
    for (int i = 0; i < collections.size(); i++) {
      long entry = collections.get(i);
      lines.set(
          i,
          keyspace
              .typeOf(entry)
              .likelyMember(Entry.valueAddress(entry), memberHashes.get(i), lines.get(i)));
    }
    prefetcher.load(lines);
  }
}
