package dev.larder.cache.internal.redis;

/// Tells from a server's counters when it may last have dropped a key for lack of room.
final class Evictions {
  private long count;
  private long noticedAtMillis;

  /// Returns a time since which the server had dropped nothing by this heartbeat, or zero.
  synchronized long note(ServerInfo info) {
    if (info.evictions() != count) { // It falls when somebody resets the statistics.
      count = info.evictions();
      noticedAtMillis = Math.max(noticedAtMillis, info.timeMillis() + 1);
    }
    return noticedAtMillis;
  }
}
