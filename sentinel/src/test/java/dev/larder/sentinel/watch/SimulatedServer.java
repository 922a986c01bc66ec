package dev.larder.sentinel.watch;

import dev.larder.engine.command.CommandException;
import dev.larder.sentinel.state.Address;
import dev.larder.server.supervision.Duty;
import dev.larder.server.supervision.Order;
import dev.larder.server.supervision.Replicator;
import dev.larder.server.supervision.Supervision;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/// The real [Supervision] over a model of replication, with a client that writes all the time.
final class SimulatedServer extends Network.Node implements Replicator {
  private static final long PROBE = 0;
  private static final int TICK_MILLIS = 20;

  private record Link(Address address, long acknowledged, long heardAt) {}

  private final Simulation simulation;
  private final Network network;
  private final int acks;
  private final double clockRate;
  int priority = 100;
  boolean answersSentinels = true;
  List<Long> stream;
  Supervision supervision;
  Address following;

  private final Map<String, Link> links = new TreeMap<>();
  private final Map<Integer, Simulation.Write> unacknowledged = new TreeMap<>();
  private String runId;
  private String history;
  private String formerHistory;
  private long forkedAt;
  private long startedAt;
  private long linkedAt;
  private int dial;
  private boolean dialling;
  private boolean pulling;
  private Predicate<String> allowedHistory;
  private Predicate<String> counted;

  SimulatedServer(Simulation simulation, int port, int acks, Address following) {
    super(port);
    this.simulation = simulation;
    this.acks = acks;
    this.following = following;
    network = simulation.network;
    clockRate = network.random.nextDouble(0.98, 1.02);
    restartEmpty(false);
  }

  void restartEmpty(boolean marked) {
    life++;
    frozen = false;
    runId = address.port() + "-" + life;
    history = "start-" + runId;
    formerHistory = "";
    stream = new ArrayList<>();
    links.clear();
    unacknowledged.clear();
    startedAt = network.now;
    String noted = marked ? supervision.history() : "";
    supervision = new Supervision(runId, this, this::clock);
    release();
    if (marked) {
      supervision.awaitSentinels(noted);
    }
    network.every(this, this::tick);
  }

  World.Answer answer(List<Instruction> instructions) {
    String complaint = "";
    for (Instruction instruction : instructions) {
      try {
        if (instruction instanceof Instruction.Sealed(Order.Seal seal, Order order)) {
          supervision.obey(seal, order);
        }
      } catch (CommandException e) {
        complaint = e.reply();
      }
    }
    var replicas = new LinkedHashMap<Address, Boolean>();
    links.values().forEach(link -> replicas.put(link.address(), true));
    Report.Link link = dialling && network.now - linkedAt < 500 ? Report.Link.UP : Report.Link.DOWN;
    return new World.Answer(
        Optional.of(
            new Report(
                runId,
                Optional.ofNullable(following),
                link,
                history,
                formerHistory,
                forkedAt,
                offset(),
                priority,
                true,
                false,
                !stream.isEmpty(),
                replicas,
                Optional.of(supervision.status()))),
        complaint);
  }

  @Override
  public boolean isPrimary() {
    return following == null;
  }

  @Override
  public long offset() {
    return stream.size();
  }

  @Override
  public int acksRequired() {
    return acks;
  }

  @Override
  public List<Follower> followers() {
    return links.entrySet().stream()
        .map(link -> new Follower(link.getKey(), true, link.getValue().acknowledged()))
        .toList();
  }

  @Override
  public long probe() {
    stream.add(PROBE);
    return offset();
  }

  @Override
  public void countOnly(List<String> names) {
    counted = names::contains;
  }

  @Override
  public void syncOnlyWith(String wanted) {
    allowedHistory = wanted::equals;
  }

  @Override
  public void promote() {
    if (isPrimary()) {
      return;
    }
    fence();
    following = null;
    formerHistory = history;
    forkedAt = offset();
    history = runId + "-at-" + network.now;
  }

  @Override
  public void follow(Order.Follow order) {
    var primary = new Address(order.host(), order.port());
    if (!dialling || !primary.equals(following)) {
      following = primary;
      links.clear();
      unacknowledged.clear();
      redial();
    }
  }

  @Override
  public void fence() {
    dial++;
    dialling = false;
  }

  @Override
  public void release() {
    allowedHistory = _ -> true;
    counted = _ -> true;
    redial();
  }

  private void redial() {
    dial++;
    dialling = following != null;
    pulling = false;
    linkedAt = Contact.NEVER;
  }

  private long clock() {
    return (long) ((network.now - startedAt) * clockRate);
  }

  private long tick() {
    if (isPrimary()) {
      links.values().removeIf(link -> network.now - link.heardAt() > 1500);
      var _ = supervision.review();
      serveClient();
    } else if (dialling && !pulling) {
      pull();
    }
    return TICK_MILLIS;
  }

  private void serveClient() {
    if (clock() >= supervision.writableUntil()) {
      return;
    }
    Simulation.Write write = simulation.newWrite(history);
    stream.add(write.id());
    unacknowledged.put(stream.size(), write);
    unacknowledged
        .entrySet()
        .removeIf(
            waiting -> {
              long copies =
                  followers().stream()
                      .filter(
                          it -> counted.test(it.name()) && it.acknowledged() >= waiting.getKey())
                      .count();
              return copies >= acks && simulation.acknowledge(waiting.getValue());
            });
  }

  /// Acknowledges what it has, and asks for the rest.
  private void pull() {
    pulling = true;
    int call = ++dial;
    SimulatedServer primary = simulation.server(following);
    String name = runId;
    String known = history;
    int offset = stream.size();
    network.on(this, 400, () -> pulling &= dial != call);
    network.send(this, primary, () -> primary.feed(this, call, name, known, offset));
  }

  private void feed(SimulatedServer replica, int call, String name, String known, int offset) {
    if (!isPrimary() || supervision.duty() == Duty.AWAITING) {
      return;
    }
    boolean partial = known.equals(history) || (known.equals(formerHistory) && offset <= forkedAt);
    if (partial) {
      links.put(name, new Link(replica.address, offset, network.now));
    }
    List<Long> entries = List.copyOf(stream.subList(partial ? offset : 0, stream.size()));
    String sent = history;
    network.send(this, replica, () -> replica.take(call, partial, sent, entries));
  }

  private void take(int call, boolean partial, String sent, List<Long> entries) {
    if (call != dial || !(partial || allowedHistory.test(sent))) {
      return;
    }
    if (!partial) {
      stream.clear();
      formerHistory = "";
    } else if (!sent.equals(history)) {
      formerHistory = history;
      forkedAt = offset();
    }
    history = sent;
    stream.addAll(entries);
    linkedAt = network.now;
    pulling = false;
  }
}
