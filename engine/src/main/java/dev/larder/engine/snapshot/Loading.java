package dev.larder.engine.snapshot;

import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.Gate;
import dev.larder.engine.command.Gates;
import dev.larder.engine.command.Traits;
import dev.larder.engine.keyspace.Keyspace;

/// The state of a server whose data is not all there yet. It refuses the commands that need it.
public final class Loading implements Gate {
  private final Gates gates;
  private final Keyspace keyspace;
  private boolean on;

  public Loading(Gates gates, Keyspace keyspace) {
    this.keyspace = keyspace;
    this.gates = gates;
  }

  /// While it is, no key expires or is evicted, and no snapshot begins.
  public boolean isOn() {
    return on;
  }

  public void set(boolean newOn) {
    on = newOn;
    gates.set(this, on);
    keyspace.setLoading(on);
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
