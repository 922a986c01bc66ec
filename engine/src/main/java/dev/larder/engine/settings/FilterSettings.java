package dev.larder.engine.settings;

/// The shape of a Bloom or cuckoo filter, where the command that creates it does not say.
public final class FilterSettings {
  public static final int MOST_CAPACITY = 1 << 30;
  public static final int MOST_EXPANSION = 1 << 15;
  public static final int MOST_BUCKET_SLOTS = 0xFF;
  public static final int MOST_MOVES = 0xFFFF;

  public double bloomErrorRate = 0.01;
  public int bloomCapacity = 100;

  /// 0 for a filter that never grows.
  public int bloomExpansion = 2;

  public int cuckooCapacity = 1024;
  public int cuckooBucketSlots = 2;
  public int cuckooMoves = 20;

  /// 0 for a filter that never grows.
  public int cuckooExpansion = 1;

  /// A cuckoo filter with this many layers takes no more items.
  public int mostCuckooLayers = 32;

  public static boolean isErrorRate(double rate) {
    return rate > 0 && rate < 1;
  }
}
