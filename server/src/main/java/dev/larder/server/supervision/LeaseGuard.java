package dev.larder.server.supervision;

import dev.larder.engine.Engine;
import dev.larder.engine.client.Hold;
import dev.larder.engine.client.Holds;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.DelayingGate;
import dev.larder.engine.command.Traits;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// Enforces the lease twice: no write begins without it, and no reply to one leaves without it,
/// however long the process stood still in between.
final class LeaseGuard implements DelayingGate, Hold {
  /// A lease that lapsed by a hiccup is back within this time, and so is the end of a planned
  /// failover. Clients then see a delay, not an error.
  private static final long PATIENCE_MILLIS = 1000;

  private static final String LAPSED =
      "READONLY This primary has lost touch with its sentinels and a replica, or is being"
          + " replaced.";
  private static final String AWAITING =
      "READONLY This server has restarted, and waits to hear from its sentinels. If it has none"
          + " now, send it SUPERVISE RELEASE.";

  private final Engine engine;
  private final LongSupplier clock;
  private volatile long writableUntil = Long.MAX_VALUE;
  private boolean awaiting;

  /// When a lapse was noticed, which after a freeze is long after it began.
  private long lapsedAt = Lease.NEVER;

  // Reading the clock for each write would cost a tenth of its time, so it is read only when the
  // keyspace's has moved.
  private long checkedAtKeyspaceMillis;
  private boolean valid = true;

  LeaseGuard(Engine engine, LongSupplier clock) {
    this.engine = engine;
    this.clock = clock;
  }

  void update(Supervision supervision) {
    boolean wasInForce = writableUntil != Long.MAX_VALUE;
    writableUntil = supervision.writableUntil();
    awaiting = supervision.duty() == Duty.AWAITING;
    recheck();
    boolean inForce = writableUntil != Long.MAX_VALUE;
    if (inForce != wasInForce) {
      engine.gates().set(this, inForce);
      engine.sessions().holds().set(this, inForce);
    } else if (inForce) {
      engine.sessions().holds().review();
    }
  }

  boolean hasLapsed() {
    return !valid;
  }

  @Override
  public Stage stage() {
    return Stage.REPLICATION;
  }

  @Override
  public boolean holdsBack(Call call, Traits traits) {
    return isBarred(call.session(), traits)
        && !awaiting
        && clock.getAsLong() - lapsedAt < PATIENCE_MILLIS;
  }

  /// A script or a transaction that has begun runs to its end.
  @Override
  public void check(Call call, Traits traits) {
    if (!call.isNested() && isBarred(call.session(), traits)) {
      throw CommandException.verbatim(awaiting ? AWAITING : LAPSED);
    }
    if (awaiting && call.command().name().matches("p?sync")) {
      throw new CommandException("NOMASTERLINK", "Can't SYNC until my sentinels have confirmed me");
    }
  }

  @Override
  public long safeOffset() {
    return clock.getAsLong() < writableUntil ? Long.MAX_VALUE : Holds.NOTHING;
  }

  @Override
  public @Nullable String refusal(long waitedMillis) {
    return waitedMillis < PATIENCE_MILLIS ? null : LAPSED + " The write may or may not stand.";
  }

  private boolean isBarred(Session session, Traits traits) {
    if (engine.keyspace().now() != checkedAtKeyspaceMillis) {
      recheck();
    }
    return !valid
        && !session.replaying
        && (traits.any(CommandFlag.WRITE)
            || (traits.any(CommandFlag.RUNS_SCRIPT) && traits.any(CommandFlag.MAY_REPLICATE)));
  }

  private void recheck() {
    long now = clock.getAsLong();
    checkedAtKeyspaceMillis = engine.keyspace().now();
    if (valid) {
      lapsedAt = now;
    }
    valid = now < writableUntil;
  }
}
