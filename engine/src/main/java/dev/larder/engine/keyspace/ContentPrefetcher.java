package dev.larder.engine.keyspace;

import static java.util.Objects.requireNonNull;

import dev.larder.store.LongList;
import dev.larder.store.Prefetcher;
import org.jspecify.annotations.Nullable;

/// Goes on where [KeyPrefetcher] stops, into the blocks that values own. It takes one
/// [step][ValueType#addReads] in each value at a time, so that their misses overlap.
public final class ContentPrefetcher {
  private static final int CAPACITY = 128;

  private final @Nullable ValueType[] types = new ValueType[CAPACITY];
  private final long[] roots = new long[CAPACITY];
  private final long[] hashes = new long[CAPACITY];
  private final LongList lines = new LongList();
  private final Prefetcher prefetcher = new Prefetcher();
  private final Keyspace keyspace;
  private int size;

  public ContentPrefetcher(Keyspace keyspace) {
    this.keyspace = keyspace;
  }

  public boolean isFull() {
    return size == CAPACITY;
  }

  /// Adds an entry that owns blocks, with the hash of a member that will be looked up in it.
  public void add(long entry, long memberHash) {
    types[size] = keyspace.typeOf(entry);
    roots[size] = Entry.valueAddress(entry);
    hashes[size++] = memberHash;
  }

  /// Loads what was added since the last call.
  public void load() {
    for (int step = 0; size > 0; step++) {
      lines.clear();
      int unfinished = 0;
      for (int i = 0; i < size; i++) {
        if (requireNonNull(types[i]).addReads(roots[i], hashes[i], step, lines)) {
          if (unfinished < i) {
            types[unfinished] = types[i];
            roots[unfinished] = roots[i];
            hashes[unfinished] = hashes[i];
          }
          unfinished++;
        }
      }
      size = unfinished;
      prefetcher.load(lines);
    }
  }
}
