package dev.larder.store;

/// Austin Appleby's MurmurHash64A. It has no secret, so it serves only formats that prescribe it.
public final class Murmur {
  public static final long MULTIPLIER = 0xC6A4A7935BD1E995L;
  private static final int SHIFT = 47;

  private Murmur() {}

  public static long hash(Bytes item, long seed) {
    long hash = seed ^ (item.length() * MULTIPLIER);
    long at = item.address();
    long end = at + item.length();
    for (; end - at >= Long.BYTES; at += Long.BYTES) {
      hash = (hash ^ (spread(Memory.getLong(at) * MULTIPLIER) * MULTIPLIER)) * MULTIPLIER;
    }
    if (at < end) {
      hash = (hash ^ Memory.getPartialLong(at, (int) (end - at))) * MULTIPLIER;
    }
    return spread(spread(hash) * MULTIPLIER);
  }

  private static long spread(long bits) {
    return bits ^ (bits >>> SHIFT);
  }
}
