package dev.larder.engine.keyspace;

import dev.larder.store.LongList;

/// The eviction policy's say in each entry's heat, a number from 0 to 255.
public interface UsageModel {
  int heatOfNew(long hash);

  /// Adds any address that [#heatOfNew] would read, so that it can be loaded ahead.
  void addReadsOfNew(long hash, LongList addresses);

  /// Called while the entry still shows its previous use.
  int heatAfterUse(long hash, long entry);

  void written(long hash);
}
