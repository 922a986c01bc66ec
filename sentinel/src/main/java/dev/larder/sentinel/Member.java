package dev.larder.sentinel;

import dev.larder.sentinel.cluster.Coordinator;
import dev.larder.sentinel.file.SentinelFile;
import dev.larder.sentinel.front.Desk;
import dev.larder.sentinel.front.Front;
import dev.larder.sentinel.link.Links;
import dev.larder.sentinel.raft.Group;
import dev.larder.sentinel.raft.Seat;
import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Ledger;
import dev.larder.sentinel.state.Shard;
import dev.larder.sentinel.watch.Consensus;
import dev.larder.sentinel.watch.Event;
import dev.larder.sentinel.watch.Instruction;
import dev.larder.sentinel.watch.Opinion;
import dev.larder.sentinel.watch.Watch;
import dev.larder.sentinel.watch.World;
import dev.larder.server.config.ByteText;
import dev.larder.server.process.Guest;
import dev.larder.server.settings.ServerSettings;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

/// A running sentinel: it gives a [Watch] the real world.
final class Member implements World, AutoCloseable {
  private static final long NANOS_PER_MILLI = 1_000_000;

  /// So that a proposal that fails at once is not repeated at once.
  private static final long AFTER_REFUSAL_NANOS = 20 * NANOS_PER_MILLI;

  private final Guest.Host host;
  private final SentinelFile file;
  private final Address self;
  private final long startedAt = System.nanoTime();
  private final ExecutorService background = Executors.newVirtualThreadPerTaskExecutor();
  private final Links links;
  private final Scripts scripts;
  private final Group group;
  private final Watch watch;
  private final Advice advice;
  private final Semaphore ledgerChanges = new Semaphore(0);
  private final Coordinator coordinator;
  private volatile Map<String, Long> primariesDown = Map.of();
  private volatile boolean open;
  private Ledger linkedFor = Ledger.EMPTY;

  Member(Guest.Host host, SentinelFile file) throws IOException {
    this.host = host;
    this.file = file;
    ServerSettings server = host.settings().server();
    Seat seat = file.seat(server, host.tls().credentials());
    self = seat.self().address();
    links = new Links(host.tls()::outgoing, server.replication.sourceAddress);
    advice = new Advice(seat, host.log());
    scripts = new Scripts(file, server.dir, host.log());
    try {
      group = new Group(seat, () -> primariesDown, this::noteLedgerChange);
    } catch (IOException e) {
      scripts.close();
      throw e;
    }
    watch = new Watch(this, self, group::consensus);
    coordinator =
        new Coordinator(
            group,
            ledgerChanges,
            host.tls()::outgoing,
            server.replication.sourceAddress,
            host.log());
    Front.open(
        new Desk(
            host.engine(), watch, group, file, self, this::now, this::inBackground, this::stepThen),
        coordinator.administration());
    host.engine().addChore(this::step);
    open = true;
    inBackground(this::fileMonitors);
  }

  @Override
  public long now() {
    return (System.nanoTime() - startedAt) / NANOS_PER_MILLI;
  }

  @Override
  public void check(
      Shard shard, Address server, List<Instruction> instructions, Consumer<Answer> then) {
    handOver(() -> links.check(shard, server, instructions), then);
  }

  @Override
  public void poll(Address member, Consumer<Optional<Opinion>> then) {
    handOver(() -> group.poll(member), then);
  }

  @Override
  public void propose(Shard next, Runnable then) {
    handOver(() -> store(next), _ -> then.run());
  }

  @Override
  public void announce(Event event) {
    host.log().log(Level.INFO, ByteText.decode(event.type() + " " + event.details()));
    Front.publish(host.engine(), event);
    scripts.notice(event, watch.council().consensus().leading());
  }

  @Override
  public void warn(String message) {
    host.log().log(Level.WARNING, ByteText.decode(message));
  }

  @Override
  public void close() {
    open = false;
    background.shutdownNow();
    coordinator.close();
    scripts.close();
    try {
      group.close();
    } catch (IOException e) {
      host.log().log(Level.WARNING, "Raft did not stop cleanly: " + e.getMessage());
    }
    background.close();
    links.close();
  }

  private void noteLedgerChange() {
    ledgerChanges.release();
    inBackground(() -> stepThen(() -> {}));
  }

  private long step() {
    if (!open) {
      return Long.MAX_VALUE;
    }
    Optional<String> end = group.end();
    if (end.isPresent()) {
      open = false;
      host.log().log(Level.WARNING, "Stopping, since " + end.get());
      host.stop().run();
      return Long.MAX_VALUE;
    }
    long pause = watch.step();
    primariesDown = watch.primariesDown();
    Consensus consensus = watch.council().consensus();
    advice.review(consensus);
    if (!consensus.ledger().equals(linkedFor)) {
      linkedFor = consensus.ledger();
      inBackground(() -> links.keepFor(consensus.ledger()));
    }
    return pause;
  }

  private void stepThen(Runnable action) {
    host.underLock()
        .execute(
            () -> {
              var _ = step();
              action.run();
            });
  }

  private boolean store(Shard next) {
    try {
      if (group.propose(next)) {
        return true;
      }
    } catch (IOException e) {
      host.log().log(Level.DEBUG, "A change is in doubt: " + e.getMessage());
    }
    LockSupport.parkNanos(AFTER_REFUSAL_NANOS);
    return false;
  }

  private void fileMonitors() {
    var unfiled = new ArrayDeque<>(file.monitors());
    while (open && !unfiled.isEmpty()) {
      try {
        group.amend(unfiled.element()::amend);
        unfiled.remove();
      } catch (IOException notYet) {
        LockSupport.parkNanos(AFTER_REFUSAL_NANOS);
      }
    }
  }

  private <T> void handOver(Supplier<T> job, Consumer<T> then) {
    inBackground(
        () -> {
          T result = job.get();
          host.underLock().execute(() -> then.accept(result));
        });
  }

  private void inBackground(Runnable job) {
    if (open) {
      try {
        background.execute(job);
      } catch (RejectedExecutionException closing) {
        open = false;
      }
    }
  }
}
