package dev.larder.sentinel.cluster;

import static java.util.Objects.requireNonNull;

import dev.larder.sentinel.raft.Group;
import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Ledger;
import dev.larder.sentinel.state.Shard;
import dev.larder.sentinel.watch.Consensus;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.security.Tls;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// While this sentinel leads, keeps the map current and has it brought to every node.
public final class Coordinator implements AutoCloseable {
  private static final long REVIEW_MILLIS = 100;

  private record Posting(Envoy envoy, Future<?> task) {}

  private final Group group;
  private final Dialler dialler;
  private final System.Logger log;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final Semaphore bell;
  private final Map<Address, Posting> postings = new HashMap<>();
  private final Planner planner =
      new Planner(
          node -> Optional.ofNullable(postings.get(node)).flatMap(posting -> posting.envoy.news()));
  private Ledger briefedFor = Ledger.EMPTY;

  /// @param bell is released whenever the ledger has changed
  /// @param sourceAddress where connections come from, or empty to leave that to the system
  public Coordinator(
      Group group,
      Semaphore bell,
      Supplier<Optional<Tls.Outgoing>> tls,
      String sourceAddress,
      System.Logger log) {
    this.group = group;
    this.bell = bell;
    this.log = log;
    dialler = new Dialler(tls, sourceAddress);
    threads.execute(this::run);
  }

  public Administration administration() {
    return new Administration(group, dialler);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    threads.close();
  }

  private void run() {
    try {
      while (true) {
        var _ = bell.tryAcquire(REVIEW_MILLIS, TimeUnit.MILLISECONDS);
        bell.drainPermits();
        review();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void review() {
    try {
      Consensus consensus = group.consensus();
      if (!consensus.leading()) {
        postings.values().forEach(posting -> posting.task.cancel(true));
        postings.clear();
        briefedFor = Ledger.EMPTY;
        return;
      }
      brief(consensus.ledger());
      Optional<SlotMap> next = planner.next(consensus.ledger());
      if (next.isPresent()) {
        var _ = group.propose(next.get());
      }
    } catch (IOException e) {
      log.log(Level.DEBUG, "A change of the slot map is in doubt: " + e.getMessage());
    } catch (RuntimeException e) {
      log.log(threads.isShutdown() ? Level.DEBUG : Level.ERROR, "Cannot keep the slot map", e);
    }
  }

  private void brief(Ledger ledger) {
    if (ledger.equals(briefedFor)) {
      return;
    }
    briefedFor = ledger;
    SlotMap map = ledger.slotMap();
    String text = map.spelled();
    var departed = new HashSet<>(postings.keySet());
    for (Shard shard : ledger.watched().filter(any -> map.find(any.name()).isPresent()).toList()) {
      boolean moving =
          map.move()
              .filter(move -> List.of(move.source(), move.target()).contains(shard.name()))
              .isPresent();
      for (Address node : shard.servers()) {
        var errand =
            new Envoy.Errand(
                shard, map.epoch(), text, moving && node.equals(shard.announced()), false);
        postings.computeIfAbsent(node, _ -> post(node, errand)).envoy.assign(errand);
        departed.remove(node);
      }
    }
    departed.forEach(node -> requireNonNull(postings.remove(node)).envoy.retire(map.epoch(), text));
  }

  private Posting post(Address node, Envoy.Errand errand) {
    var envoy = new Envoy(node, errand, dialler, bell::release, log);
    return new Posting(envoy, threads.submit(envoy::run));
  }
}
