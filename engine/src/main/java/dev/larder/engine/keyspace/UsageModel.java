package dev.larder.engine.keyspace;

/// The eviction policy's say in each entry's heat, a number from 0 to 255.
public interface UsageModel {
  int heatOfNew(long hash);

  /// Called while the entry still shows its previous use.
  int heatAfterUse(long hash, long entry);

  void written(long hash);
}
