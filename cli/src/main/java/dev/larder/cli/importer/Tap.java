package dev.larder.cli.importer;

import dev.larder.engine.Engine;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.server.config.FileErrors;
import dev.larder.server.replication.Position;
import dev.larder.server.replication.PrimaryLink;
import dev.larder.server.settings.HostAndPort;
import dev.larder.server.snapshot.SnapshotCheck;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/// Follows one shard of the source as a replica does, whichever node is its primary. It runs on a
/// virtual thread, which an interrupt ends. Any other may ask how far it has come.
final class Tap implements Callable<Boolean> {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration REDIAL = Duration.ofMillis(100);
  private static final Duration HEARTBEAT = Duration.ofSeconds(1);
  private static final int SILENCE_MILLIS = 60_000;
  private static final int LISTEN_MILLIS = 50;
  private static final int MOST_COPIES_IN_A_ROW = 3;
  private static final long MOST_BUFFERED_BYTES = 1L << 30;
  private static final long UNKNOWN = -1;

  /// A request to forward every write that the shard has taken so far, and after the last to end.
  private record Checkpoint(boolean last, CompletableFuture<Boolean> reached) {}

  private final SourceCluster source;
  private final SlotSet slots;
  private final Supplier<Outlets> target;
  private final Consumer<String> notes;
  private final AtomicLong writes = new AtomicLong();
  private volatile Checkpoint checkpoint =
      new Checkpoint(false, CompletableFuture.completedFuture(true));
  private volatile List<String> libraries = List.of();
  private volatile double shareCopied;
  private volatile long keysCopied;

  private HostAndPort primary;

  /// Of the stream, unless the target's keys are not those of any place in it.
  private Optional<Position> position = Optional.empty();

  private boolean hasSentKeys;
  private int copiesInARow;
  private boolean lost;
  private long lostAtNanos;

  Tap(
      SourceCluster source,
      SourceNode.Member first,
      Supplier<Outlets> target,
      Consumer<String> notes) {
    this.source = source;
    this.target = target;
    this.notes = notes;
    slots = first.slots();
    primary = first.address();
  }

  /// Only after the one before has been reached.
  CompletableFuture<Boolean> catchUp(boolean thenEnd) {
    checkpoint = new Checkpoint(thenEnd, new CompletableFuture<>());
    return checkpoint.reached;
  }

  /// Those of the stream, but for removals.
  long writes() {
    return writes.get();
  }

  /// The sources of the shard's functions.
  List<String> libraries() {
    return libraries;
  }

  double shareCopied() {
    return shareCopied;
  }

  long keysCopied() {
    return keysCopied;
  }

  @Override
  public Boolean call() throws InterruptedException {
    try (Engine engine = SnapshotCheck.newEngine();
        Outlets outlets = target.get()) {
      while (true) {
        try {
          primary = lost ? source.findPrimary(slots) : primary;
          visit(engine, outlets);
          return true;
        } catch (IOException e) {
          Thread.sleep(REDIAL);
          noteLoss(FileErrors.reason(e));
          outlets.ping();
        }
      }
    }
  }

  private void visit(Engine engine, Outlets outlets) throws IOException {
    try (SourceNode node = source.dial(primary);
        var link = new PrimaryLink();
        var forwarder = new Forwarder(engine, slots, outlets, writes::incrementAndGet)) {
      new Visit(engine, outlets, node, link, forwarder).run();
    }
  }

  private void noteLoss(String reason) {
    String loss = primary + ", the primary of slots " + slots + ": " + reason;
    if (!lost) {
      lost = true;
      lostAtNanos = System.nanoTime();
      notes.accept("Lost " + loss + ". Trying again.");
    } else if (System.nanoTime() - lostAtNanos > PATIENCE.toNanos()) {
      throw new ImportFailure("Gave up on " + loss);
    }
  }

  /// The work for as long as the connections to one primary last.
  private final class Visit {
    private final Engine engine;
    private final Outlets outlets;
    private final SourceNode node;
    private final PrimaryLink link;
    private final Forwarder forwarder;
    private long beatAtNanos = System.nanoTime() - HEARTBEAT.toNanos();

    Visit(Engine engine, Outlets outlets, SourceNode node, PrimaryLink link, Forwarder forwarder) {
      this.engine = engine;
      this.outlets = outlets;
      this.node = node;
      this.link = link;
      this.forwarder = forwarder;
    }

    /// Returns at the last checkpoint.
    void run() throws IOException {
      node.confirmLeads(slots);
      node.confirmInTouch();
      PrimaryLink.Offer offer = request();
      if (lost) {
        notes.accept(
            (offer.startsWithSnapshot() ? "Copying slots " : "Following slots ")
                + slots
                + " again, from "
                + primary
                + ".");
      }
      lost = false;
      if (offer.startsWithSnapshot()) {
        takeSnapshot();
      }
      follow(offer.id(), offer.offset());
    }

    private PrimaryLink.Offer request() throws IOException {
      PrimaryLink.Dial dial = source.asReplicaOf(primary);
      link.open(dial, SILENCE_MILLIS);
      link.introduce(dial);
      try {
        return link.request(position, false);
      } catch (IOException e) {
        if (FileErrors.reason(e).matches(".* -(NOPERM|ERR unknown) .*")) {
          throw new ImportFailure(primary + " allows no replica: " + FileErrors.reason(e));
        }
        throw e;
      }
    }

    private void takeSnapshot() throws IOException {
      if (++copiesInARow > MOST_COPIES_IN_A_ROW) {
        throw new ImportFailure(
            "Slots %s were copied %d times without catching up with %s. Raise its repl-backlog-size, and its client-output-buffer-limit for replicas"
                .formatted(slots, MOST_COPIES_IN_A_ROW, primary));
      }
      Path file = Files.createTempFile("larder-import", ".rdb");
      file.toFile().deleteOnExit();
      try (Closeable _ = () -> Files.delete(file)) {
        try (OutputStream out = Files.newOutputStream(file)) {
          link.receiveSnapshot(out);
        }
        position = Optional.empty();
        if (hasSentKeys) {
          outlets.empty(slots);
        }
        hasSentKeys = true;
        copy(file);
      }
    }

    private void copy(Path file) throws IOException {
      try (var copy = new SnapshotCopy(engine, file, slots, outlets)) {
        for (boolean more = true; more; ) {
          takeInStream();
          more = copy.copySome();
          keysCopied = copy.inventory().keys;
          shareCopied = copy.share();
        }
        if (!copy.inventory().skippedModules.isEmpty()) {
          notes.accept(
              "Left out what these modules keep beside the keys, such as search indexes: "
                  + String.join(", ", copy.inventory().skippedModules));
        }
      }
    }

    /// Spares the primary from keeping the writes that follow its snapshot. If the link breaks, the
    /// copy is still good.
    private void takeInStream() {
      try {
        if (isBeatDue()) {
          // This starts the stream, and claims none of the data.
          link.acknowledge(-1, -1);
        }
        while (forwarder.input.size() < MOST_BUFFERED_BYTES
            && link.hasInput()
            && link.receive(forwarder.input, 1)) {}
      } catch (IOException e) {
        link.close();
      }
    }

    private void follow(String id, long from) throws IOException {
      long goal = UNKNOWN;
      for (long offset = from; ; ) {
        long bytes = forwarder.forwardSome();
        offset += bytes;
        position = Optional.of(new Position(id, offset, 0));
        libraries = engine.scripting().libraries().sources();
        beat(offset);
        Checkpoint wanted = checkpoint;
        if (goal == UNKNOWN && !wanted.reached.isDone()) {
          goal = node.endOf(id);
        }
        if (goal != UNKNOWN && offset >= goal) {
          // Only now: a key that has left for another shard was in the stream as a removal.
          node.confirmLeads(slots);
          node.confirmInTouch();
          goal = UNKNOWN;
          wanted.reached.complete(true);
          if (wanted.last) {
            return;
          }
        }
        if (bytes == 0) {
          link.receive(forwarder.input, LISTEN_MILLIS);
          copiesInARow = 0;
        }
      }
    }

    private void beat(long offset) throws IOException {
      boolean due = isBeatDue();
      if (forwarder.wasQuestioned() || due) {
        link.acknowledge(offset, -1);
      }
      if (due) {
        node.confirmLeads(slots);
        outlets.ping();
      }
    }

    private boolean isBeatDue() {
      boolean due = System.nanoTime() - beatAtNanos >= HEARTBEAT.toNanos();
      beatAtNanos = due ? System.nanoTime() : beatAtNanos;
      return due;
    }
  }
}
