package dev.larder.store;

/// Pulls memory into the processor's cache. Java has no prefetch instruction, but independent loads
/// in a tight loop overlap their misses just as well.
public final class Prefetcher {
  private static final int LINE_BYTES = 64;

  /// Keeps the JIT from dropping the loads.
  @SuppressWarnings("unused")
  private int sink;

  /// Adds an address in each cache line of a range.
  public static void addLines(long start, long bytes, LongList addresses) {
    for (long at = start; at < start + bytes; at = (at & -LINE_BYTES) + LINE_BYTES) {
      addresses.add(at);
    }
  }

  /// Loads the byte at each address.
  public void load(LongList addresses) {
    load(addresses, 0);
  }

  public void load(LongList addresses, int from) {
    int sum = 0;
    for (int i = from; i < addresses.size(); i++) {
      sum += Memory.getByte(addresses.get(i));
    }
    sink = sum;
  }
}
