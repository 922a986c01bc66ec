package dev.larder.server.cluster;

import dev.larder.engine.client.PerSession;
import dev.larder.engine.client.Session;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.Gate;
import dev.larder.engine.command.Traits;
import dev.larder.engine.keyspace.Event;
import dev.larder.engine.keyspace.Key;
import dev.larder.engine.keyspace.KeyspaceListener;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.cluster.map.Report.Transfer;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotSet;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The target's end of a move. The source's stream comes as the requests of one session, which
/// replays them as a replica would, except that they need room.
final class Import implements Gate, KeyspaceListener {
  private final Context context;
  private final Switchover switchover;
  private final Purge purge;
  private final PerSession<Session> streams;
  private Optional<SlotSet> expected = Optional.empty();
  private SlotSet foreign = SlotSet.NONE;
  private long attempt;
  private Transfer transfer = Transfer.NONE;
  private @Nullable Session stream;

  Import(Context context, Switchover switchover, Purge purge) {
    this.context = context;
    this.switchover = switchover;
    this.purge = purge;
    streams = context.engine().sessions().perSession(this::lose);
  }

  Transfer transfer() {
    return transfer;
  }

  /// Ends an attempt that the map no longer has, and removes every key that is neither this shard's
  /// nor arriving.
  void follow(Standing standing) {
    expected = standing.moveAt(SlotMap.Move::target).map(SlotMap.Move::slots);
    attempt = standing.map().attempt();
    foreign = standing.leads() ? SlotSet.ALL.minus(standing.led()) : SlotSet.NONE;
    if (hasBegun() && (expected.isEmpty() || transfer.attempt() != attempt)) {
      transfer = Transfer.NONE;
      switchover.end();
      if (stream != null) {
        stream.kill();
      }
      stream = null;
    }
    protect();
  }

  void begin(Call call, long sourceAttempt) {
    if (expected.isEmpty()
        || sourceAttempt != attempt
        || hasBegun()
        || context.keysIn(expected.get()) > 0) {
      throw new CommandException("TRYAGAIN", "This node is not ready for that move");
    }
    transfer = new Transfer(attempt, Report.Stage.COPYING, 0, "");
    stream = streams.getOrCreate(call.session(), Function.identity());
    stream.replaying = true;
    stream.awaitsAnswers = true;
    protect();
    call.reply().ok();
  }

  void end(Call call) {
    if (!call.session().equals(stream) || transfer.stage() != Report.Stage.COPYING) {
      throw new CommandException("No move is arriving on this connection. " + transfer.problem());
    }
    transfer = new Transfer(attempt, Report.Stage.READY, 0, "");
    streams.release(call.session());
    switchover.begin(expected.orElseThrow());
    call.reply().ok();
  }

  @Override
  public Stage stage() {
    return Stage.ROUTING;
  }

  @Override
  public void check(Call call, Traits traits) {
    if (call.session().equals(stream) && traits.any(CommandFlag.DENY_OOM) && !context.makeRoom()) {
      throw CommandException.outOfMemory();
    }
  }

  @Override
  public void changed(int database, Key key, Event event) {}

  @Override
  public void replaced(int database) {
    transfer = new Transfer(attempt, Report.Stage.FAILED, 0, "the target was flushed");
  }

  private boolean hasBegun() {
    return transfer.attempt() != 0;
  }

  private void protect() {
    SlotSet arriving = expected.filter(_ -> hasBegun()).orElse(SlotSet.NONE);
    context.keyspace().foreignKeys().setArriving(arriving.toBits());
    context.engine().gates().set(this, hasBegun());
    context.keyspace().stopListening(this);
    if (hasBegun()) {
      context.keyspace().listen(this);
    }
    purge.clear(foreign.minus(arriving));
  }

  /// The source notices a broken stream too, and is the one to report it.
  private void lose(Session session) {
    session.replaying = false;
    session.awaitsAnswers = false;
    if (session.equals(stream)) {
      stream = null;
    }
  }
}
