package dev.larder.server.supervision;

import dev.larder.engine.command.CommandException;
import java.util.function.LongSupplier;

/// Obeys the sentinels, and says until when the server may take writes.
public final class Supervision {
  private final String runId;
  private final Replicator replicator;
  private final LongSupplier clock;
  private Duty duty = Duty.NONE;
  private String supervisor = "";
  private String history = "";
  private long version;
  private long orderedAt;
  private Lease lease;
  private boolean obeying;
  private long noticedOffset = -1;
  private long noticedAt;

  /// @param clock monotonic milliseconds since the server started
  public Supervision(String runId, Replicator replicator, LongSupplier clock) {
    this.runId = runId;
    this.replicator = replicator;
    this.clock = clock;

    lease = new Lease(replicator);
  }

  /// Throws a [CommandException] if the order is not for this server as it is now.
  public void obey(Order.Seal seal, Order order) {
    long now = clock.getAsLong();
    admit(seal, order, now);
    obeying = true;
    try {
      switch (order) {
        case Order.Lead lead -> lead(lead, now);
        case Order.Follow follow -> {
          syncOnlyWith(follow.history());
          replicator.follow(follow);
          takeUp(Duty.FOLLOWING);
        }
        case Order.Fence _ -> {
          replicator.fence();
          takeUp(Duty.FENCED);
        }
        case Order.Release _ -> release();
      }
    } finally {
      obeying = false;
    }
  }

  /// For a server that was supervised before it restarted, and then had that [#history].
  public void awaitSentinels(String lastHistory) {
    syncOnlyWith(lastHistory);
    takeUp(Duty.AWAITING);
  }

  public void release() {
    takeUp(Duty.NONE);
    replicator.release();
  }

  /// Whoever changes the role by hand has taken over, at least until the sentinels' next order.
  public void roleChanged() {
    if (!obeying && duty != Duty.NONE) {
      release();
    }
  }

  /// Keeps the lease up, and returns how many milliseconds may pass before the next call.
  public long review() {
    if (duty != Duty.LEADING) {
      return Long.MAX_VALUE;
    }
    lease.review(clock.getAsLong());
    return Math.max(1, lease.millisBetweenProbes() / 2);
  }

  /// The clock's reading from which no write may be acknowledged.
  public long writableUntil() {
    return switch (duty) {
      case NONE, FOLLOWING -> Long.MAX_VALUE;
      case AWAITING, FENCED -> replicator.isPrimary() ? Lease.NEVER : Long.MAX_VALUE;
      case LEADING -> lease.endsAt();
    };
  }

  public Duty duty() {
    return duty;
  }

  /// The only replication id for which it gives up its data; empty for none.
  public String history() {
    return history;
  }

  /// A replica's offset moves with every probe that it reads, so the time at which that is noticed
  /// is no earlier than any that its answer stands for.
  public Status status() {
    long now = clock.getAsLong();
    if (replicator.offset() != noticedOffset) {
      noticedOffset = replicator.offset();
      noticedAt = now;
    }
    long silence = now - noticedAt;
    return new Status(duty, version, now, lease.settled(), replicator.acksRequired(), silence);
  }

  private void admit(Order.Seal seal, Order order, long now) {
    if (!seal.runId().equals(runId)) {
      throw new CommandException("STALE", "The order is for another run of this server");
    }
    if (!seal.supervisor().equals(supervisor)) {
      if (order instanceof Order.Release && !supervisor.isEmpty()) {
        throw new CommandException("STALE", "Other sentinels have taken this server over");
      }
      if (duty == Duty.LEADING && now - orderedAt < lease.millis()) {
        throw new CommandException(
            "Another group of sentinels supervises this server. Give every sentinel the same"
                + " 'sentinel peers' line");
      }
      supervisor = seal.supervisor();
      lease = duty == Duty.LEADING ? new Lease(replicator) : lease;
    } else if (seal.version() < version) {
      throw new CommandException("STALE", "A later order has been obeyed");
    }
    version = seal.version();
    orderedAt = now;
  }

  /// A replica that was not fenced is no candidate, but a primary that has stepped down by itself.
  private void lead(Order.Lead order, long now) {
    if (!replicator.isPrimary() && duty != Duty.FENCED) {
      throw new CommandException("STALE", "This server is no longer a primary");
    }
    replicator.promote();
    syncOnlyWith("");
    takeUp(Duty.LEADING);
    lease.renew(order, now);
  }

  private void syncOnlyWith(String newHistory) {
    history = newHistory;
    replicator.syncOnlyWith(history);
  }

  private void takeUp(Duty newDuty) {
    if (newDuty != duty) {
      duty = newDuty;
      lease = new Lease(replicator);
    }
  }
}
