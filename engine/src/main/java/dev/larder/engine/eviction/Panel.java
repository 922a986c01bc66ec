package dev.larder.engine.eviction;

/// A sample of keys whose uses teach the [ReuseModel]. A key stays on the panel, evicted or not,
/// until another takes its seat, so the model also learns what keeping it would have brought.
final class Panel {
  static final int SEATS = 1 << 13;

  private static final int VACANT = 0;

  private final ReuseModel model;
  private final int[] fingerprints = new int[SEATS];
  private final byte[] heats = new byte[SEATS];
  private final long[] usedAt = new long[SEATS];

  /// The tick up to which the model knows of every member's idleness.
  private long reportedAt;

  Panel(ReuseModel model) {
    this.model = model;
  }

  /// Seats a key that has just been used, in place of another if need be.
  void enrol(long hash, int heat, long now) {
    int seat = seatOf(hash);
    reportIdleness(seat, now);
    fingerprints[seat] = fingerprintOf(hash);
    heats[seat] = (byte) heat;
    usedAt[seat] = now;
  }

  /// Notes a use of any key, which has left it with `heat`.
  void noteUse(long hash, int heat, long now) {
    int seat = seatOf(hash);
    if (fingerprints[seat] == fingerprintOf(hash)) {
      model.countReuse(heats[seat], now - usedAt[seat]);
      enrol(hash, heat, now);
    }
  }

  /// Tells the model of those that are still waiting, without which it would see only reuses.
  void reportIdleness(long now) {
    for (int seat = 0; seat < SEATS; seat++) {
      reportIdleness(seat, now);
    }
    reportedAt = now;
  }

  private void reportIdleness(int seat, long now) {
    if (fingerprints[seat] != VACANT) {
      model.countIdleness(heats[seat], Math.max(0, reportedAt - usedAt[seat]), now - usedAt[seat]);
    }
  }

  private static int seatOf(long hash) {
    return (int) hash & (SEATS - 1);
  }

  private static int fingerprintOf(long hash) {
    return (int) (hash >>> Integer.SIZE) | 1;
  }
}
