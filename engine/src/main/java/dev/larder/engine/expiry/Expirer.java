package dev.larder.engine.expiry;

import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.ExpireStrategy;

/// Reclaims expired keys by the configured strategy.
public final class Expirer {
  private final EngineSettings settings;
  private final Keyspace keyspace;
  private final DeadlineSweeper sweeper;
  private final ExpirySampler sampler;
  private boolean active = true;

  public Expirer(Keyspace keyspace, EngineSettings settings) {
    this.settings = settings;
    this.keyspace = keyspace;
    sweeper = new DeadlineSweeper(keyspace);
    sampler = new ExpirySampler(keyspace, settings);
  }

  /// While it is not active, it acts as under the lazy strategy.
  public void setActive(boolean active) {
    this.active = active;
  }

  /// Does a slice of work, and returns the time at which there may be more.
  public long work() {
    return switch (active && maySweep() ? settings.expireStrategy : ExpireStrategy.LAZY) {
      case TIMELY -> sweeper.work();
      case SAMPLED -> sampler.work();
      case LAZY -> Long.MAX_VALUE;
    };
  }

  /// Whatever the strategy, sweeps one place where keys may be due, and tells whether there was
  /// one.
  public boolean sweepOnce() {
    return maySweep() && sweeper.sweepOnce();
  }

  /// A sweep cannot pass over keys whose end is for another server to decide.
  private boolean maySweep() {
    return !keyspace.keepsExpired() && !keyspace.foreignKeys().anyArriving();
  }
}
