package dev.larder.sentinel.raft;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Format;
import dev.larder.sentinel.state.Ledger;
import dev.larder.sentinel.state.Shard;
import dev.larder.sentinel.watch.Consensus;
import dev.larder.sentinel.watch.Opinion;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.config.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.ExitUtils;

/// This member of the Raft group. Any thread may call it; the methods that say so wait.
public final class Group implements AutoCloseable {
  private static final long RETRY_NANOS = 20_000_000;
  private static final long AMEND_NANOS = 5_000_000_000L;
  private static final String NO_LEADER =
      "The sentinels have no leader. A majority must be running";

  private final Seat seat;
  private final Courier courier;
  private final LedgerMachine machine;
  private final Supplier<Map<String, Long>> primariesDown;
  private final boolean foundFormed;
  private final RaftServer server;
  private final CompletableFuture<RaftServer.Division> division = new CompletableFuture<>();
  private final Ledger ledgerAtStart;
  private volatile boolean caughtUp;

  /// Waits until what this member has stored is loaded.
  ///
  /// @param onChange hears of each change of the ledger, on a thread that it must not hold up
  public Group(Seat seat, Supplier<Map<String, Long>> primariesDown, Runnable onChange)
      throws IOException {
    this.seat = seat;
    this.primariesDown = primariesDown;
    // Ratis would end the JVM if its port is taken.
    ExitUtils.disableSystemExit();
    boolean isNew = Files.notExists(seat.folder());
    makePrivateFolder(seat.folder());
    machine = new LedgerMachine(this::greeting, onChange);
    courier = new Courier(seat);
    // One that campaigned in a group that has formed without it would be told to shut down.
    Optional<List<Address>> formed = askForFormedGroup();
    foundFormed = formed.isPresent();
    boolean isFounder = formed.map(members -> members.contains(seat.self().address())).orElse(true);
    server = start(isFounder ? seat.founders() : List.of());
    ledgerAtStart = isNew ? Ledger.EMPTY : machine.ledger();
  }

  /// Whether another member knew, at the start, of a group that had already formed.
  public boolean wasFormedBefore() {
    return foundFormed;
  }

  /// The term is read on both sides of the ledger, so that a leader never takes another's changes
  /// for its own. Until this member has first caught up, the ledger stays as it was stored: the
  /// versions in between name primaries of the past.
  public Consensus consensus() {
    DivisionInfo info = division.join().getInfo();
    long term = info.getCurrentTerm();
    boolean ready = info.isLeaderReady();
    caughtUp = caughtUp || ready || hasAllOfLeader(info);
    Ledger ledger = caughtUp ? machine.ledger() : ledgerAtStart;
    boolean leading = ready && info.isLeader() && info.getCurrentTerm() == term;
    return new Consensus(term, leading, members().stream().map(Peer::address).toList(), ledger);
  }

  public List<Peer> members() {
    return division.join().getRaftConf().getCurrentPeers().stream()
        .map(Peer::of)
        .sorted(Comparator.comparing(Peer::toString))
        .toList();
  }

  public Optional<Peer> leader() {
    Object id = division.join().getInfo().getLeaderId();
    return members().stream().filter(peer -> peer.id().equals(id)).findAny();
  }

  /// Why this member can take no further part, if that is so.
  public Optional<String> end() {
    return division.join().getInfo().isAlive()
        ? machine.failure()
        : Optional.of("this sentinel has been removed from its group, or cannot write its log");
  }

  /// Waits for a member's opinion.
  public Optional<Opinion> poll(Address member) {
    return members().stream()
        .filter(peer -> peer.address().equals(member))
        .findAny()
        .flatMap(courier::poll)
        .map(Courier.Greeting::opinion);
  }

  /// Waits, and tells whether the shard was stored. It is not if another version came first.
  ///
  /// @throws IOException if it is in doubt
  public boolean propose(Shard next) throws IOException {
    return append(Format.write(List.of(next)));
  }

  /// The same, for a slot map.
  public boolean propose(SlotMap next) throws IOException {
    return append(Format.write(List.of(), next));
  }

  /// As [#amend], for the slot map. It stores nothing if `change` returns what it is given.
  public void amendSlotMap(UnaryOperator<SlotMap> change) throws IOException {
    long startedAt = System.nanoTime();
    SlotMap before = machine.ledger().slotMap();
    SlotMap next = change.apply(before);
    while (!next.equals(before) && !propose(next)) {
      pause(startedAt);
      before = machine.ledger().slotMap();
      next = change.apply(before);
    }
    while (machine.ledger().slotMap().epoch() < next.epoch()) {
      pause(startedAt);
    }
  }

  private boolean append(String entry) throws IOException {
    Peer leader = leader().orElse(null);
    if (leader == null) {
      return false;
    }
    RaftClientRequest request = courier.write(leader, entry);
    RaftClientReply reply =
        leader.id().equals(seat.self().id())
            ? server.submitClientRequest(request)
            : courier.send(leader, request);
    return reply.isSuccess()
        && reply.getMessage().getContent().equals(LedgerMachine.APPLIED.getContent());
  }

  /// Stores what `change` makes of the latest ledger, if anything, and waits until this member has
  /// applied it.
  public void amend(Function<Ledger, Optional<Shard>> change) throws IOException {
    long startedAt = System.nanoTime();
    Optional<Shard> next = change.apply(machine.ledger());
    while (next.isPresent() && !propose(next.get())) {
      pause(startedAt);
      next = change.apply(machine.ledger());
    }
    while (next.isPresent()
        && machine.ledger().find(next.get().name()).map(Shard::version).orElse(0L)
            < next.get().version()) {
      pause(startedAt);
    }
  }

  /// Waits until a running sentinel has caught up and become a member.
  public void add(Peer peer) throws IOException {
    seat.requireSafe(peer);
    List<Peer> members = members();
    if (members.stream().anyMatch(member -> member.address().equals(peer.address()))) {
      throw new IOException(peer.address() + " is a member already");
    }
    reconfigure(members, Stream.concat(members.stream(), Stream.of(peer)).toList());
  }

  /// Waits until a member is one no longer. If it is running, it stops.
  public void remove(Address address) throws IOException {
    List<Peer> members = members();
    List<Peer> rest = members.stream().filter(member -> !member.address().equals(address)).toList();
    if (rest.size() == members.size() || rest.isEmpty()) {
      throw new IOException(address + (rest.isEmpty() ? " is the last member" : " is no member"));
    }
    reconfigure(members, rest);
  }

  @Override
  public void close() throws IOException {
    try (courier) {
      server.close();
    }
  }

  private boolean hasAllOfLeader(DivisionInfo info) {
    RaftPeerId leader = info.getLeaderId();
    return leader != null
        && !info.isLeader()
        && division.join().getCommitInfos().stream()
            .filter(commit -> commit.getServer().getId().equals(leader.toByteString()))
            .anyMatch(commit -> commit.getCommitIndex() <= info.getLastAppliedIndex());
  }

  private void reconfigure(List<Peer> from, List<Peer> to) throws IOException {
    Peer leader = leader().orElseThrow(() -> new IOException(NO_LEADER));
    RaftClientReply reply;
    try {
      reply = courier.send(leader, courier.reconfigure(leader, from, to));
    } catch (IOException e) {
      throw new IOException(
          "The change was not confirmed. A new member must be running; see SENTINEL PEERS for the"
              + " outcome",
          e);
    }
    if (!reply.isSuccess()) {
      throw new IOException("The members were not changed: " + reply.getException().getMessage());
    }
  }

  private static void pause(long startedAt) throws IOException {
    if (System.nanoTime() - startedAt > AMEND_NANOS || Thread.currentThread().isInterrupted()) {
      throw new IOException(NO_LEADER);
    }
    LockSupport.parkNanos(RETRY_NANOS);
  }

  private Message greeting() {
    RaftServer.Division own = division.getNow(null);
    boolean formed = own != null && own.getRaftConf().getLogEntryIndex() >= 0;
    return new Courier.Greeting(
            new Opinion(own == null ? -1 : own.getInfo().getCurrentTerm(), primariesDown.get()),
            formed ? members().stream().map(Peer::address).toList() : List.of())
        .toMessage();
  }

  private Optional<List<Address>> askForFormedGroup() {
    return seat.founders().stream()
        .filter(peer -> !peer.equals(seat.self()))
        .flatMap(peer -> courier.poll(peer).stream())
        .map(Courier.Greeting::members)
        .filter(members -> !members.isEmpty())
        .findFirst();
  }

  private RaftServer start(List<Peer> founders) throws IOException {
    RaftServer started = null;
    try {
      started =
          RaftServer.newBuilder()
              .setServerId(seat.self().id())
              .setGroup(
                  RaftGroup.valueOf(Courier.GROUP, founders.stream().map(Peer::toRaft).toList()))
              .setStateMachine(machine)
              .setProperties(seat.properties())
              .setParameters(seat.parameters())
              .setOption(RaftStorage.StartupOption.RECOVER)
              .build();
      started.start();
      RaftServer.Division own = started.getDivision(Courier.GROUP);
      // Old changes are not news.
      long stored = own.getRaftLog().getLastCommittedIndex();
      while (own.getInfo().getLastAppliedIndex() < stored && own.getInfo().isAlive()) {
        LockSupport.parkNanos(RETRY_NANOS);
      }
      division.complete(own);
      return started;
    } catch (IOException | RuntimeException e) {
      try (RaftServer _ = started;
          courier) {
        throw new IOException(
            "Cannot start Raft on port "
                + seat.self().raftPort()
                + " with the folder "
                + seat.folder()
                + ": "
                + rootOf(e).getMessage(),
            e);
      }
    }
  }

  private static Throwable rootOf(Throwable failure) {
    return failure.getCause() == null ? failure : rootOf(failure.getCause());
  }

  /// The ledger holds the servers' passwords.
  private static void makePrivateFolder(Path folder) throws IOException {
    try {
      var view =
          Files.getFileAttributeView(Files.createDirectories(folder), PosixFileAttributeView.class);
      if (view != null) {
        view.setPermissions(PosixFilePermissions.fromString("rwx------"));
      }
    } catch (IOException e) {
      throw new IOException(
          "Cannot keep the sentinel's state in " + folder + ": " + FileErrors.reason(e), e);
    }
  }
}
