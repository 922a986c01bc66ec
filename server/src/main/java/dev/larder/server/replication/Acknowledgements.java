package dev.larder.server.replication;

import dev.larder.engine.client.Hold;
import dev.larder.engine.client.Holds;
import dev.larder.engine.client.Replicas;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.Gate;
import dev.larder.engine.command.Traits;
import dev.larder.server.settings.ReplicationSettings;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// What waits for replicas: `WAIT`, `WAITAOF`, `min-replicas-to-write` and `min-replicas-to-ack`.
final class Acknowledgements implements Hold, Gate, Replicas {
  private static final String TOO_FEW = "Not enough good replicas to write.";

  private final Context context;
  private final ReplicationSettings settings;
  private final Downstream downstream;
  private Predicate<Replica> counted = _ -> true;
  private volatile long safeOffset = Holds.NOTHING;
  private boolean holding;
  private boolean refusing;
  private boolean asking;
  private long askedAtEffects = Holds.NOTHING;

  Acknowledgements(Context context, Downstream downstream) {
    this.context = context;
    this.downstream = downstream;
    settings = context.settings();
    context.holds().setReplicas(this);
  }

  void countOnly(Predicate<Replica> wanted) {
    counted = wanted;
  }

  /// Takes a replica's word that it has the stream up to `offset`, and on disk up to `diskOffset`.
  void note(Replica replica, long offset, long diskOffset) {
    if (replica.state == Replica.State.FINDING_MARK) {
      replica.stream();
    }
    if (replica.state != Replica.State.STREAMING) {
      return;
    }
    replica.acknowledged = Math.max(replica.acknowledged, Math.min(offset, replica.sent));
    replica.effectsHeld = Math.max(replica.effectsHeld, downstream.effectsAt(replica.acknowledged));
    replica.effectsOnDisk =
        Math.max(replica.effectsOnDisk, downstream.effectsAt(Math.min(diskOffset, replica.sent)));
    if (holding) {
      advance();
    }
    context.holds().review();
  }

  /// Follows the settings and the replicas' health. It runs after each turn, so that one question
  /// serves all of the turn's writes.
  void keepUp() {
    boolean holds = settings.leastToAcknowledge > 0;
    if (holds != holding) {
      holding = holds;
      context.holds().set(this, holds);
    }
    if (holding && downstream.isLeading() && !downstream.history.isRecorded()) {
      downstream.record();
    }
    int needed = neededToWrite();
    boolean refuses = needed > 0 && (!downstream.isLeading() || goodReplicas() < needed);
    if (refuses != refusing) {
      refusing = refuses;
      context.engine().gates().set(this, refuses);
    }
    if (asking || (holding && askedAtEffects != context.effects().offset())) {
      asking = false;
      askedAtEffects = context.effects().offset();
      var _ = downstream.probe();
    }
  }

  int withInMemory(long effectsOffset) {
    return count(replica -> replica.effectsHeld >= effectsOffset);
  }

  int goodReplicas() {
    return count(
        replica ->
            settings.mostLagSeconds == 0
                || replica.heardAt.secondsAgo() <= settings.mostLagSeconds);
  }

  /// As in Redis, a greatest lag of 0 turns `min-replicas-to-write` off.
  int neededToWrite() {
    boolean obeyed = settings.mostLagSeconds != 0 && downstream.isLeading();
    return Math.max(obeyed ? settings.leastToWrite : 0, settings.leastToAcknowledge);
  }

  @Override
  public int withOnDisk(long effectsOffset) {
    return count(replica -> replica.effectsOnDisk >= effectsOffset);
  }

  @Override
  public void askForProgress() {
    asking = true;
  }

  @Override
  public boolean hasPrimary() {
    return !downstream.isLeading();
  }

  @Override
  public long safeOffset() {
    return safeOffset;
  }

  /// The hold stays in force on a primary that has been deposed, so that no write gets an `OK`.
  @Override
  public @Nullable String refusal(long waitedMillis) {
    boolean tooLong =
        settings.mostLagSeconds != 0 && waitedMillis >= settings.mostLagSeconds * 1000L;
    return tooLong || hasPrimary()
        ? "NOREPLICAS Not enough replicas have confirmed the write. It may or may not last."
        : null;
  }

  @Override
  public Stage stage() {
    return Stage.REPLICATION;
  }

  @Override
  public void check(Call call, Traits traits) {
    boolean readOnly = hasPrimary() && settings.readOnly;
    boolean inTransaction = call.isNested() && call.session().caller == null;
    if (traits.any(CommandFlag.WRITE) && !call.session().replaying && !readOnly && !inTransaction) {
      throw new CommandException("NOREPLICAS", TOO_FEW);
    }
  }

  private void advance() {
    long safe = safeOffset;
    for (Replica candidate : downstream.replicas()) {
      long offset = candidate.effectsHeld;
      if (offset > safe
          && count(replica -> replica.effectsHeld >= offset && counted.test(replica))
              >= settings.leastToAcknowledge) {
        safe = offset;
      }
    }
    safeOffset = safe;
  }

  private int count(Predicate<Replica> test) {
    int count = 0;
    for (Replica replica : downstream.replicas()) {
      count += replica.isOnline() && test.test(replica) ? 1 : 0;
    }
    return count;
  }
}
