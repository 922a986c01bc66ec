package dev.larder.engine.settings;

import java.util.Locale;

/// Which keys make way when memory is full.
public enum EvictionPolicy {
  VOLATILE_LRU(Order.RECENCY, true),
  VOLATILE_LFU(Order.FREQUENCY, true),
  VOLATILE_RANDOM(Order.RANDOM, true),
  VOLATILE_TTL(Order.DEADLINE, true),
  ALLKEYS_LRU(Order.RECENCY, false),
  ALLKEYS_LFU(Order.FREQUENCY, false),
  ALLKEYS_RANDOM(Order.RANDOM, false),
  NOEVICTION(Order.RECENCY, false),
  VOLATILE_ADAPTIVE(Order.WORTH, true),
  ALLKEYS_ADAPTIVE(Order.WORTH, false);

  /// What puts one key ahead of another.
  public enum Order {
    RECENCY,
    FREQUENCY,
    RANDOM,
    DEADLINE,
    WORTH
  }

  private final Order order;
  private final boolean needsDeadline;

  EvictionPolicy(Order order, boolean needsDeadline) {
    this.order = order;
    this.needsDeadline = needsDeadline;
  }

  /// As `maxmemory-policy` spells it.
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public Order order() {
    return order;
  }

  /// Whether only keys with a deadline may be evicted.
  public boolean needsDeadline() {
    return needsDeadline;
  }
}
