package dev.larder.engine.connection;

import dev.larder.engine.client.ClientType;
import dev.larder.engine.client.PerSession;
import dev.larder.engine.client.Session;
import dev.larder.engine.client.Sessions;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.DelayingGate;
import dev.larder.engine.command.Gates;
import dev.larder.engine.command.Traits;
import dev.larder.engine.keyspace.Keyspace;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;

/// `CLIENT PAUSE`, as a gate that is in force while the pause lasts.
public final class Pause implements DelayingGate {
  private final Keyspace keyspace;
  private final Gates gates;
  private final Set<Session> held = new HashSet<>();
  private final PerSession<Session> holding;
  private boolean on;
  private boolean holdsReads;
  private long endsAtMillis;

  public Pause(Keyspace keyspace, Sessions sessions, Gates gates) {
    this.keyspace = keyspace;
    this.gates = gates;
    holding = sessions.perSession(held::remove);
  }

  /// Whether the data should stay as it is. It ends a pause whose time is up.
  public boolean lasts() {
    if (on && keyspace.now() > endsAtMillis) {
      end();
    }
    // Not in begin: the rest of the transaction that asked for the pause may still write.
    keyspace.setPaused(on);
    return on;
  }

  @Override
  public Stage stage() {
    return Stage.PAUSE;
  }

  @Override
  public boolean holdsBack(Call call, Traits traits) {
    Session session = call.session();
    if (!lasts()
        || session.type == ClientType.REPLICA
        || !(holdsReads
            || traits.any(CommandFlag.WRITE)
            || traits.any(CommandFlag.MAY_REPLICATE))) {
      return false;
    }
    held.add(holding.getOrCreate(session, Function.identity()));
    // A client that waits for the server is not idle.
    session.lastCommandAtMillis = keyspace.now();
    return true;
  }

  /// A second pause neither shortens nor loosens the one in force.
  void begin(long untilMillis, boolean readsToo) {
    boolean extending = lasts();
    endsAtMillis = extending ? Math.max(endsAtMillis, untilMillis) : untilMillis;
    holdsReads = readsToo || (extending && holdsReads);
    on = true;
    gates.set(this, true);
  }

  public void end() {
    on = false;
    keyspace.setPaused(false);
    held.clear();
    gates.set(this, false);
  }

  Set<Session> held() {
    return Collections.unmodifiableSet(held);
  }
}
