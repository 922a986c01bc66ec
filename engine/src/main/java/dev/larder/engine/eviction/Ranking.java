package dev.larder.engine.eviction;

import dev.larder.engine.keyspace.Entry;
import dev.larder.store.LongList;

/// One way to tell which keys are least worth keeping.
interface Ranking {
  /// The lower, the sooner the entry goes. An entry's rank may be kept until it is next used.
  long rank(long entry);

  default int samplesPerEviction(int configured) {
    return configured;
  }

  default int heatOfNew(long hash) {
    return 0;
  }

  default void addReadsOfNew(long hash, LongList addresses) {}

  /// Called while the entry still shows its previous use.
  default int heatAfterUse(long hash, long entry) {
    return Entry.heat(entry);
  }

  default void evicting(long hash, long entry) {}

  /// Called now and then, between commands, with the number of keys that compete for room.
  default void fitTo(long evictableKeys) {}

  /// Frees any native memory.
  default void close() {}
}
