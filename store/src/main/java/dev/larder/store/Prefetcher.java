package dev.larder.store;

/// Pulls memory into the processor's cache. Java has no prefetch instruction, but independent loads
/// in a tight loop overlap their misses just as well.
public final class Prefetcher {
  /// Keeps the JIT from dropping the loads.
  @SuppressWarnings("unused")
  private int sink;

  /// Loads the byte at each address.
  public void load(LongList addresses) {
    int sum = 0;
    for (int i = 0; i < addresses.size(); i++) {
      sum += Memory.getByte(addresses.get(i));
    }
    sink = sum;
  }
}
