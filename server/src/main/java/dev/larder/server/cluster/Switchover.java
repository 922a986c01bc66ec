package dev.larder.server.cluster;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.DelayingGate;
import dev.larder.engine.command.Gates;
import dev.larder.engine.command.Traits;
import dev.larder.engine.keyspace.Slots;
import dev.larder.server.cluster.map.SlotSet;
import java.util.concurrent.TimeUnit;

/// The moment in which some slots have no owner that this node can be sure of. Requests for them
/// wait, on both ends of a move and on a new primary, so that no client is sent back and forth.
final class Switchover implements DelayingGate {
  /// It lasts longer only if the sentinels cannot decide. Clients are then told to try again.
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Gates gates;
  private final Router router;
  private SlotSet slots = SlotSet.NONE;
  private long begunAtNanos;

  Switchover(Gates gates, Router router) {
    this.gates = gates;
    this.router = router;
  }

  void begin(SlotSet moving) {
    slots = moving;
    begunAtNanos = System.nanoTime();
    gates.set(this, true);
  }

  void end() {
    gates.set(this, false);
  }

  /// Ahead of the router, which on the target would send clients back.
  @Override
  public Stage stage() {
    return Stage.SWITCHOVER;
  }

  /// A script waits whatever its keys are, since it may touch others.
  @Override
  public boolean holdsBack(Call call, Traits traits) {
    return System.nanoTime() - begunAtNanos < PATIENCE_NANOS
        && !Router.isExempt(call)
        && (traits.any(CommandFlag.RUNS_SCRIPT) || concerns(call, traits));
  }

  @Override
  public void check(Call call, Traits traits) {
    if (!Router.isExempt(call) && concerns(call, traits)) {
      throw new CommandException("TRYAGAIN", "The slot is being handed to another node");
    }
  }

  /// A write without keys, such as `FLUSHALL`, concerns every slot.
  private boolean concerns(Call call, Traits traits) {
    int slot = router.slotOf(call);
    return slot >= 0 ? slots.contains(slot) : slot == Slots.NONE && traits.any(CommandFlag.WRITE);
  }
}
