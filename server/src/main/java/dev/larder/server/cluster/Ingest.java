package dev.larder.server.cluster;

import dev.larder.engine.Engine;
import dev.larder.engine.client.PerSession;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.Gate;
import dev.larder.engine.command.Traits;
import dev.larder.server.cluster.map.SlotMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/// A primary's end of `larder cluster import`, which lasts as long as any of its sessions. They
/// replay another cluster's writes. Those rely on all before them, so meanwhile no other client may
/// write, and no key expires or is evicted.
final class Ingest implements Gate {
  private final Context context;
  private final Engine engine;
  private final PerSession<Session> membership;
  private final Set<Session> sessions = new HashSet<>();
  private String name = "";
  private String slots = "";

  /// Whether the sessions are refused, since the node is no longer what they took it for.
  private boolean broken;

  Ingest(Context context) {
    this.context = context;
    engine = context.engine();
    membership = engine.sessions().perSession(this::lose);
  }

  /// Adds a session to the import of that name, which the first one begins.
  ///
  /// @param expected the slots that the importer takes this node to have
  void join(Call call, Standing standing, String wanted, String expected) {
    if (!sessions.isEmpty() && (broken || !wanted.equals(name))) {
      throw new CommandException("Another import is under way");
    }
    if (!leadsExactly(standing, expected)) {
      throw new CommandException("This node does not lead those slots, or slots are being moved");
    }
    if (sessions.isEmpty()) {
      begin(wanted, expected);
    }
    sessions.add(membership.getOrCreate(call.session(), Function.identity()));
    call.session().replaying = true;
    protect();
    call.reply().ok();
  }

  /// The caller's next `WAIT` covers what all the sessions wrote.
  void end(Call call) {
    if (!sessions.contains(call.session())) {
      throw new CommandException("No import is arriving on this connection");
    }
    for (Session session : List.copyOf(sessions)) {
      membership.release(session);
      if (!session.equals(call.session())) {
        session.kill();
      }
    }
    call.session().writeOffset = context.keyspace().effects().offset();
    call.reply().ok();
  }

  void follow(Standing standing) {
    broken |= !leadsExactly(standing, slots);
    protect();
  }

  @Override
  public Stage stage() {
    return Stage.ROUTING;
  }

  @Override
  public void check(Call call, Traits traits) {
    if (!sessions.contains(call.session())) {
      if (!broken && traits.any(CommandFlag.WRITE)) {
        throw readOnly();
      }
    } else if (broken) {
      throw new CommandException("This node's role or its slots have changed during the import");
    } else if (traits.any(CommandFlag.DENY_OOM) && !context.makeRoom()) {
      throw CommandException.outOfMemory();
    }
  }

  private void begin(String wanted, String expected) {
    if (context.database().size() > 0 || !engine.scripting().libraries().sources().isEmpty()) {
      throw new CommandException(
          "This node holds data or functions, and only an empty cluster takes an import");
    }
    name = wanted;
    slots = expected;
    broken = false;
    engine.waiters().refuse(_ -> true, (_, _) -> readOnly().reply());
  }

  private void protect() {
    engine.gates().set(this, !sessions.isEmpty());
    context.keyspace().setIngesting(!sessions.isEmpty() && !broken);
  }

  private void lose(Session session) {
    session.replaying = false;
    sessions.remove(session);
    protect();
  }

  private static boolean leadsExactly(Standing standing, String slots) {
    SlotMap map = standing.map();
    return standing.leads() && standing.led().toString().equals(slots) && map.moves().isEmpty();
  }

  private static CommandException readOnly() {
    return new CommandException("READONLY", "You can't write while an import is under way.");
  }
}
