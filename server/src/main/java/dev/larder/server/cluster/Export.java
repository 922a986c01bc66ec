package dev.larder.server.cluster;

import static java.util.Objects.requireNonNull;

import dev.larder.server.cluster.map.NodeLink;
import dev.larder.server.cluster.map.Report.Stage;
import dev.larder.server.cluster.map.Report.Transfer;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.store.Memory;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The source's end of one attempt at a move, which a thread of its own sends. Its methods need the
/// engine lock.
final class Export {
  private static final long POLL_NANOS = 1_000_000;
  private static final long RETRY_NANOS = 10_000_000;
  private static final int WRITE_BYTES = 128 << 10;
  private static final int REPLIES_PER_SIGN_OF_LIFE = 256;

  /// The slots stand still once no more than this is left to send, or after so many rounds.
  private static final long LAST_ROUND_BYTES = 64 << 10;

  private static final int MOST_ROUNDS = 32;

  private final Context context;
  private final Switchover switchover;
  private final SlotSet slots;
  private final long attempt;
  private final NodeLink.Pass pass;
  private final FunctionCopy functions = new FunctionCopy();
  private volatile SlotMap.Shard target;
  private volatile NodeLink link = new NodeLink();
  private volatile boolean cancelled;
  private volatile long progressedAtNanos = System.nanoTime();
  private @Nullable Outflow outflow;
  private Stage stage = Stage.COPYING;
  private String problem = "";
  private boolean switching;

  Export(Context context, Switchover switchover, SlotMap map) {
    this.context = context;
    this.switchover = switchover;
    SlotMap.Move move = map.move().orElseThrow();
    slots = move.slots();
    target = map.shard(move.target());
    attempt = map.attempt();
    pass = context.pass();
    context.threads().execute(this::run);
  }

  long attempt() {
    return attempt;
  }

  Transfer transfer() {
    return new Transfer(
        attempt,
        stage,
        stage == Stage.READY ? 100 : outflow == null ? 0 : outflow.percentWalked(),
        problem);
  }

  /// Takes note of which of the target's replicas are up.
  void follow(SlotMap map) {
    target = map.shard(target.name());
  }

  /// A write to a socket has no time-out of its own.
  void hangUpIfStuck() {
    if (outflow != null && isOverdue()) {
      link.close();
    }
  }

  void makeWayForSnapshot() {
    if (outflow != null) {
      outflow.leaveWalkIfBusy();
    }
  }

  void cancel() {
    cancelled = true;
    link.close();
    closeOutflow();
    resume();
  }

  private void run() {
    try {
      connect();
      step(() -> outflow = new Outflow(context, slots));
      while (!ask(Outflow::hasOnlyEffects)) {
        sendNext();
      }
      sendNext();
      copyFunctions();
      awaitTargetDisk();
      awaitTargetReplicas();
      for (int round = 0; !tryToStandStill(round >= MOST_ROUNDS); round++) {
        sendNext();
      }
      sendNext();
      copyFunctions();
      link.call("CLUSTER", "IMPORTED");
      awaitTargetReplicas();
      conclude(Stage.READY, "");
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      conclude(Stage.FAILED, target.primary().address() + ": " + e.getMessage());
    } finally {
      link.close();
    }
  }

  /// The target may not have the map yet, or may still be removing what an earlier attempt left.
  private void connect() throws IOException {
    while (true) {
      step(() -> link = new NodeLink());
      try {
        link.open(target.primary().address(), pass);
        link.call("CLUSTER", "IMPORT", Long.toString(attempt));
        progressedAtNanos = System.nanoTime();
        return;
      } catch (IOException e) {
        link.close();
        if (isOverdue()
            || (e instanceof NodeLink.RefusedException refusal
                && !refusal.matches("(TRYAGAIN|LOADING|BUSY) .*"))) {
          throw e;
        }
        LockSupport.parkNanos(RETRY_NANOS);
      }
    }
  }

  private void sendNext() throws IOException {
    try (Outflow.Parcel parcel = ask(Outflow::take)) {
      long size = parcel.bytes.written();
      for (long sent = 0; sent < size; sent += WRITE_BYTES) {
        link.send(
            Memory.getBytes(
                parcel.bytes.address() + sent, (int) Math.min(WRITE_BYTES, size - sent)));
        progressedAtNanos = System.nanoTime();
      }
      for (long left = parcel.requests; left > 0; left--) {
        link.receive();
        if (left % REPLIES_PER_SIGN_OF_LIFE == 0) {
          progressedAtNanos = System.nanoTime();
        }
      }
      progressedAtNanos = System.nanoTime();
      if (size == 0) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
  }

  /// Not while a script is half way, whose effects are yet to come.
  private boolean tryToStandStill(boolean regardless) throws IOException {
    return ask(
        flow -> {
          switching =
              (regardless || flow.effectBytes() <= LAST_ROUND_BYTES)
                  && !context.engine().gates().isBusy();
          if (switching) {
            switchover.begin(slots);
          }
          return switching;
        });
  }

  private void copyFunctions() throws IOException {
    functions.update(ask(_ -> context.engine().scripting().libraries().sources()), link);
  }

  /// The source is about to delete keys that may have been on its disk for long. A log that is
  /// never synced has them already, as well as it has anything.
  private void awaitTargetDisk() throws IOException {
    if (!targetPersistence().contains("aof_enabled:1")) {
      if (!targetSetting("save").isEmpty()) {
        saveTarget();
      }
    } else if (!targetSetting("appendfsync").equals("no")) {
      awaitTarget(() -> link.call("WAITAOF", "1", "0", "100").asList().getFirst().asLong() > 0);
    }
  }

  /// A save that is under way may lack some of the keys.
  private void saveTarget() throws IOException {
    while (true) {
      try {
        link.call("BGSAVE");
        break;
      } catch (NodeLink.RefusedException e) {
        if (!e.matches(".* already in progress")) {
          throw e;
        }
        sendUntilSaved();
      }
    }
    sendUntilSaved();
    if (targetPersistence().contains("rdb_last_bgsave_status:err")) {
      throw new IOException("it cannot save its snapshot");
    }
  }

  private void sendUntilSaved() throws IOException {
    while (targetPersistence().contains("rdb_bgsave_in_progress:1")) {
      sendNext();
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  private String targetSetting(String name) throws IOException {
    return link.call("CONFIG", "GET", name).field(name).asText();
  }

  private String targetPersistence() throws IOException {
    return link.call("INFO", "persistence").asText();
  }

  /// Any of them may be promoted next.
  private void awaitTargetReplicas() throws IOException {
    awaitTarget(
        () -> {
          long wanted = target.replicas().stream().filter(replica -> !replica.down()).count();
          return wanted == 0 || link.call("WAIT", Long.toString(wanted), "100").asLong() >= wanted;
        });
  }

  private interface Question {
    boolean ask() throws IOException;
  }

  private void awaitTarget(Question hasAll) throws IOException {
    while (!hasAll.ask()) {
      if (isOverdue()) {
        throw new IOException("its log or its replicas do not keep up");
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    progressedAtNanos = System.nanoTime();
  }

  private boolean isOverdue() {
    return System.nanoTime() - progressedAtNanos
        > TimeUnit.MILLISECONDS.toNanos(pass.timeoutMillis());
  }

  /// Only a map ends the switchover of a source that is ready.
  private void conclude(Stage last, String reason) {
    context
        .lock()
        .run(
            () -> {
              if (cancelled) {
                return;
              }
              stage = last;
              problem = reason;
              closeOutflow();
              if (last == Stage.FAILED) {
                context.log().log(Level.WARNING, "Cannot move slots to " + reason);
                resume();
              }
            });
  }

  private void resume() {
    if (switching) {
      switchover.end();
    }
    switching = false;
  }

  private void closeOutflow() {
    if (outflow != null) {
      outflow.close();
    }
    outflow = null;
  }

  private <T> T ask(Function<Outflow, T> query) throws IOException {
    var answer = new ArrayList<T>(1);
    step(
        () -> {
          Outflow flow = requireNonNull(outflow);
          if (!flow.problem().isEmpty()) {
            throw new IllegalStateException(flow.problem());
          }
          answer.add(query.apply(flow));
        });
    return answer.getFirst();
  }

  private void step(Runnable step) throws IOException {
    boolean ran =
        context
            .lock()
            .get(
                () -> {
                  if (!cancelled) {
                    step.run();
                  }
                  return !cancelled;
                });
    if (!ran) {
      throw new IOException("the move was called off");
    }
  }
}
