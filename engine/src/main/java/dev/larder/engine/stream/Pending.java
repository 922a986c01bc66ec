package dev.larder.engine.stream;

import dev.larder.store.Memory;

/// An entry that was delivered and not yet acknowledged, named by its address.
///
///     0    16         24            32
///     | id | consumer | deliveredAt | deliveries |
final class Pending {
  private static final int CONSUMER = StreamId.BYTES;
  private static final int DELIVERED_AT = CONSUMER + Long.BYTES;
  private static final int DELIVERIES = DELIVERED_AT + Long.BYTES;
  static final int BYTES = DELIVERIES + Long.BYTES;

  private Pending() {}

  static long consumer(long pending) {
    return Memory.getLong(pending + CONSUMER);
  }

  static void setConsumer(long pending, long consumer) {
    Memory.putLong(pending + CONSUMER, consumer);
  }

  static long deliveredAt(long pending) {
    return Memory.getLong(pending + DELIVERED_AT);
  }

  static long idleMillis(long pending, long nowMillis) {
    return Math.max(0, nowMillis - deliveredAt(pending));
  }

  static long deliveries(long pending) {
    return Memory.getLong(pending + DELIVERIES);
  }

  static void setDelivery(long pending, long atMillis, long deliveries) {
    Memory.putLong(pending + DELIVERED_AT, atMillis);
    Memory.putLong(pending + DELIVERIES, deliveries);
  }
}
