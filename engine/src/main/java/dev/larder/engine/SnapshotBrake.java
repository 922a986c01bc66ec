package dev.larder.engine;

import dev.larder.engine.command.Batch;
import dev.larder.engine.command.Call;
import dev.larder.engine.command.CommandFlag;
import dev.larder.engine.command.Traits;
import dev.larder.engine.eviction.Evictor;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.keyspace.Snapshots;
import dev.larder.engine.transaction.Transactions;

/// Says which writes wait for a running snapshot, so that it needs little memory and stalls no
/// other client.
final class SnapshotBrake implements AutoCloseable {
  private final Keyspace keyspace;
  private final Snapshots snapshots;
  private final Evictor evictor;
  private final Transactions transactions;
  private final Batch queued;

  /// @param queued is for looking into transactions, and becomes its own
  SnapshotBrake(Keyspace keyspace, Evictor evictor, Transactions transactions, Batch queued) {
    this.keyspace = keyspace;
    this.evictor = evictor;
    this.transactions = transactions;
    this.queued = queued;
    snapshots = keyspace.snapshots();
  }

  boolean holdsBack(Batch batch, int request, Traits traits) {
    Call call = batch.call(request);
    boolean runs = !call.session().queueing || call.command().isUnqueued();
    return runs
        && mayWrite(traits)
        && (snapshots.isBackedUp()
            || (keyspace.reclaimer().waitsForSnapshot() && evictor.isOverLimit())
            || batch.waitsForSnapshot(request)
            || transactions.willRun(batch.call(request), queued, this::queuedWriteWaits));
  }

  @Override
  public void close() {
    queued.close();
  }

  private boolean queuedWriteWaits(int request) {
    Call call = queued.call(request);
    return mayWrite(call.command().traitsIn(call)) && queued.waitsForSnapshot(request);
  }

  private static boolean mayWrite(Traits traits) {
    return traits.any(CommandFlag.WRITE)
        || (traits.any(CommandFlag.RUNS_SCRIPT) && traits.any(CommandFlag.MAY_REPLICATE));
  }
}
