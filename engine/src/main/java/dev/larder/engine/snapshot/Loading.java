package dev.larder.engine.snapshot;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.Gate;
import dev.larder.engine.command.Gates;
import dev.larder.engine.command.Traits;
import dev.larder.engine.keyspace.Snapshots;

/// The state of a server whose data is not all there yet. It refuses the commands that need it.
public final class Loading implements Gate {
  private final Gates gates;
  private final Snapshots snapshots;
  private boolean on;

  public Loading(Gates gates, Snapshots snapshots) {
    this.snapshots = snapshots;
    this.gates = gates;
  }

  /// While it is, no key expires or is evicted in the background, and no snapshot begins.
  public boolean isOn() {
    return on;
  }

  public void set(boolean newOn) {
    on = newOn;
    gates.set(this, on);
    snapshots.hold(on);
  }

  @Override
  public Stage stage() {
    return Stage.LOADING;
  }

  @Override
  public void check(Call call, Traits traits) {
    if (!call.session().replaying && !traits.all(CommandFlag.LOADING)) {
      refuseIfOn();
    }
  }

  public void refuseIfOn() {
    if (on) {
      throw new CommandException("LOADING", "Redis is loading the dataset in memory");
    }
  }
}
