package dev.larder.engine.eviction;

import dev.larder.engine.keyspace.Entry;
import java.util.Arrays;

/// The lowest-ranked entries seen lately. They may have changed, moved or gone since.
final class CandidatePool {
  static final int CAPACITY = 32;

  /// What was known of an entry when it was ranked.
  static final class Candidate {
    long rank;
    int database;
    long entry;
    long hash;
    int lastUsed;
    long deadline;
  }

  /// Highest rank first, so that the next victim is at the end. Those past `size` are spare.
  private final Candidate[] candidates = new Candidate[CAPACITY];

  private int size;

  CandidatePool() {
    Arrays.setAll(candidates, _ -> new Candidate());
  }

  boolean isEmpty() {
    return size == 0;
  }

  /// Half a pool lasts until the next refill, so the other half is not worth filling with poor
  /// candidates.
  boolean wants(long rank) {
    return size < CAPACITY / 2 || rank < candidates[0].rank;
  }

  /// Adds an entry that the pool [#wants].
  void add(long rank, int database, long entry, long hash) {
    int place = 0;
    for (; place < size && candidates[place].rank >= rank; place++) {
      if (candidates[place].entry == entry && candidates[place].rank == rank) {
        return;
      }
    }
    Candidate candidate;
    if (size == CAPACITY) {
      candidate = candidates[0];
      System.arraycopy(candidates, 1, candidates, 0, --place);
    } else {
      candidate = candidates[size];
      System.arraycopy(candidates, place, candidates, place + 1, size++ - place);
    }
    candidates[place] = candidate;
    candidate.rank = rank;
    candidate.database = database;
    candidate.entry = entry;
    candidate.hash = hash;
    candidate.lastUsed = Entry.lastUsed(entry);
    candidate.deadline = Entry.deadline(entry);
  }

  /// The lowest-ranked candidate, valid until the next [#add].
  Candidate take() {
    return candidates[--size];
  }

  void clear() {
    size = 0;
  }
}
