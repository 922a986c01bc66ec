package dev.larder.server.cluster;

import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.Traits;
import dev.larder.engine.keyspace.Slots;
import dev.larder.server.cluster.map.SlotSet;
import java.util.concurrent.TimeUnit;

/// The moment in which some slots have no owner that this node can be sure of. Requests for them
/// wait, on both ends of the move, so that no client is sent back and forth.
final class Switchover {
  /// It lasts longer only if the sentinels cannot decide. Clients are then told to try again.
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private SlotSet slots = SlotSet.NONE;
  private boolean on;
  private long begunAtNanos;

  void begin(SlotSet moving) {
    slots = moving;
    on = true;
    begunAtNanos = System.nanoTime();
  }

  void end() {
    on = false;
  }

  boolean isOn() {
    return on;
  }

  boolean isBrief() {
    return on && System.nanoTime() - begunAtNanos < PATIENCE_NANOS;
  }

  /// A write without keys, such as `FLUSHALL`, concerns every slot.
  boolean concerns(int slot, Traits traits) {
    return slot >= 0 ? slots.contains(slot) : slot == Slots.NONE && traits.any(CommandFlag.WRITE);
  }
}
