package dev.larder.engine.keyspace;

/// Counts since the start, or the last reset.
public final class KeyspaceStats {
  long hits;
  long misses;
  long evicted;
  long expiredParts;
  private long expired;
  private double totalExpiryLagMillis;
  private long longestExpiryLagMillis;

  public long hits() {
    return hits;
  }

  public long misses() {
    return misses;
  }

  /// The fields of hashes that have expired.
  public long expiredParts() {
    return expiredParts;
  }

  public long evicted() {
    return evicted;
  }

  public long expired() {
    return expired;
  }

  /// How long expired keys held on to their memory, on average.
  public double meanExpiryLagMillis() {
    return expired == 0 ? 0 : totalExpiryLagMillis / expired;
  }

  public long longestExpiryLagMillis() {
    return longestExpiryLagMillis;
  }

  public void reset() {
    hits = 0;
    misses = 0;
    evicted = 0;
    expiredParts = 0;
    expired = 0;
    totalExpiryLagMillis = 0;
    longestExpiryLagMillis = 0;
  }

  void countExpiry(long lagMillis) {
    expired++;
    totalExpiryLagMillis += (double) lagMillis;
    longestExpiryLagMillis = Math.max(longestExpiryLagMillis, lagMillis);
  }
}
