package dev.larder.engine.eviction;

/// Knows which keys were written last, so that eviction can leave them to be read back.
///
/// It keeps a stamp for each group of hashes. Keys that share one only spare each other.
final class RecentWrites {
  private static final int STAMPS = 1 << 14;

  /// With more, so many stamps would be recent that victims became hard to find.
  private static final int MOST_SPARED_OF_ONE_COMMAND = STAMPS / 4;

  private final short[] stamps = new short[STAMPS];

  /// Starts far from the stamp that no write has set.
  private long count = Short.MAX_VALUE;

  private int inLastCommand;
  private boolean commandHasWritten;

  void nextCommand() {
    commandHasWritten = false;
  }

  void add(long hash) {
    inLastCommand = commandHasWritten ? Math.min(inLastCommand + 1, MOST_SPARED_OF_ONE_COMMAND) : 1;
    commandHasWritten = true;
    stamps[indexOf(hash)] = (short) ++count;
  }

  /// Rises with each write.
  long count() {
    return count;
  }

  /// Whether a key may be among the last `writes`, or those of the last command that made any.
  boolean includes(long hash, int writes) {
    return ((count - stamps[indexOf(hash)]) & 0xFFFF) < Math.max(writes, inLastCommand);
  }

  private static int indexOf(long hash) {
    return (int) hash & (STAMPS - 1);
  }
}
