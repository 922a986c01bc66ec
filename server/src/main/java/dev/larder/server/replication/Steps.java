package dev.larder.server.replication;

import dev.larder.server.snapshot.SnapshotLoads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/// How a follower's thread reaches the engine: under its lock, never while a script is half way,
/// and no more once it is stopped.
final class Steps implements SnapshotLoads.Turns {
  static final long RETRY_NANOS = 1_000_000;

  private final Context context;
  private volatile boolean stopped;

  Steps(Context context) {
    this.context = context;
  }

  static IOException stoppedException() {
    return new IOException("stopped");
  }

  /// Needs the engine lock.
  void stop() {
    stopped = true;
  }

  boolean areStopped() {
    return stopped;
  }

  <T> T ask(Supplier<T> query) throws IOException {
    var answer = new ArrayList<T>(1);
    run(() -> answer.add(query.get()));
    return answer.getFirst();
  }

  void run(Runnable step) throws IOException {
    if (!tryRun(step)) {
      throw stoppedException();
    }
  }

  @Override
  public boolean tryRun(Runnable step) {
    context.lock().giveWay();
    while (!context.lock().get(() -> runIfFree(step))) {
      if (stopped) {
        return false;
      }
      LockSupport.parkNanos(RETRY_NANOS);
    }
    return true;
  }

  private boolean runIfFree(Runnable step) {
    boolean free = !stopped && !context.engine().gates().isBusy();
    if (free) {
      step.run();
    }
    return free;
  }
}
