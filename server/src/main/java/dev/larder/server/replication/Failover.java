package dev.larder.server.replication;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.DelayingGate;
import dev.larder.engine.command.Traits;
import dev.larder.server.settings.HostAndPort;
import java.lang.System.Logger.Level;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// `FAILOVER`: holds writes back until a replica has them all, and then trades roles with it.
final class Failover implements DelayingGate {
  private enum State {
    NO_FAILOVER,
    WAITING_FOR_SYNC,
    FAILOVER_IN_PROGRESS
  }

  /// @param target empty for the first replica that catches up
  /// @param deadline by the engine's clock
  /// @param forced whether the target takes over at the deadline, with what it has by then
  record Plan(Optional<HostAndPort> target, long deadline, boolean forced) {}

  private final Context context;
  private final Replication replication;
  private final Downstream downstream;
  private final Upstream upstream;
  private State state = State.NO_FAILOVER;
  private @Nullable Plan plan;

  Failover(Context context, Replication replication, Downstream downstream, Upstream upstream) {
    this.context = context;
    this.replication = replication;
    this.downstream = downstream;
    this.upstream = upstream;
  }

  boolean isUnderWay() {
    return state != State.NO_FAILOVER;
  }

  String label() {
    return state.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  void begin(Plan newPlan) {
    plan = newPlan;
    state = State.WAITING_FOR_SYNC;
    downstream.setFrozen(true);
    context.engine().gates().set(this, true);
  }

  void abort(String reason) {
    context.log().log(Level.WARNING, "Giving up the failover: " + reason);
    end();
    replication.promote();
  }

  /// Lets writes go on, and leaves the role as it is.
  void end() {
    if (isUnderWay()) {
      state = State.NO_FAILOVER;
      plan = null;
      upstream.handover = null;
      downstream.setFrozen(false);
      context.engine().gates().set(this, false);
    }
  }

  /// Returns how many milliseconds may pass before the next call.
  long keepUp() {
    if (state != State.WAITING_FOR_SYNC || plan == null) {
      return Long.MAX_VALUE;
    }
    Optional<HostAndPort> wanted = plan.target;
    Optional<HostAndPort> ready =
        downstream.replicas().stream()
            .filter(
                replica ->
                    replica.isOnline() && replica.acknowledged == downstream.history.offset())
            .map(Replica::address)
            .filter(address -> address.port() != 0 && wanted.map(address::matches).orElse(true))
            .findFirst();
    long leftMillis = plan.deadline - context.engine().keyspace().now();
    if (ready.isPresent() || (leftMillis <= 0 && plan.forced)) {
      handOver(ready.or(() -> wanted).orElseThrow());
    } else if (leftMillis <= 0) {
      abort("no replica caught up in time");
    }
    return Math.max(0, leftMillis);
  }

  @Override
  public Stage stage() {
    return Stage.PAUSE;
  }

  @Override
  public boolean holdsBack(Call call, Traits traits) {
    return !call.session().replaying
        && (traits.any(CommandFlag.WRITE) || traits.any(CommandFlag.MAY_REPLICATE));
  }

  private void handOver(HostAndPort target) {
    state = State.FAILOVER_IN_PROGRESS;
    upstream.handover = refusal -> refusal.ifPresentOrElse(this::abort, this::end);
    replication.demote(target);
  }
}
