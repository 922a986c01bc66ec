package dev.larder.sentinel.watch;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Ledger;
import dev.larder.sentinel.state.Options;
import dev.larder.sentinel.state.Phase;
import dev.larder.sentinel.state.Shard;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A primary, its replicas and three sentinels, in which every acknowledgement is checked for a
/// split brain.
final class Simulation {
  static final int DOWN_AFTER = 1000;

  /// @param reign the history in which it was made
  record Write(long id, String reign, long sentAt) {}

  final Network network;
  final List<SimulatedServer> servers = new ArrayList<>();
  final List<SimulatedSentinel> sentinels = new ArrayList<>();
  final List<Write> acknowledged = new ArrayList<>();
  final List<String> trace = new ArrayList<>();
  Ledger ledger;
  SimulatedSentinel leader;

  private final LinkedHashMap<String, Long> firstAcknowledgements = new LinkedHashMap<>();
  private long writes;
  private long ledAt;

  Simulation(long seed, int replicas, int acks) {
    network = new Network(seed);
    servers.add(new SimulatedServer(this, 1, acks, null));
    for (int port = 2; port <= 1 + replicas; port++) {
      servers.add(new SimulatedServer(this, port, acks, servers.getFirst().address));
    }
    Options options =
        Options.NONE
            .with(Options.QUORUM, List.of("2"))
            .with(Options.DOWN_AFTER, List.of("" + DOWN_AFTER));
    ledger = Ledger.of(List.of(Shard.at("shop", "id", servers.getFirst().address, options)));
    IntStream.range(11, 14).forEach(port -> sentinels.add(new SimulatedSentinel(this, port)));
    sentinels.forEach(SimulatedSentinel::restart);
    network.every(new Network.Node(0), this::raft);
    settle();
  }

  Shard shard() {
    return ledger.find("shop").orElseThrow();
  }

  SimulatedServer server(Address address) {
    return servers.get(address.port() - 1);
  }

  SimulatedServer primary() {
    return server(shard().primary().address());
  }

  List<SimulatedServer> replicas() {
    return servers.stream().filter(server -> server != primary()).toList();
  }

  List<Network.Node> nodes() {
    return Stream.<Network.Node>concat(servers.stream(), sentinels.stream()).toList();
  }

  Write newWrite(String reign) {
    return new Write(++writes, reign, network.now);
  }

  boolean acknowledge(Write write) {
    firstAcknowledgements.putIfAbsent(write.reign(), network.now);
    var latest = firstAcknowledgements.lastEntry();
    if (!latest.getKey().equals(write.reign()) && write.sentAt() >= latest.getValue()) {
      throw failure("Split brain: " + write + " after " + latest);
    }
    return acknowledged.add(write);
  }

  void commit(SimulatedSentinel proposer, Shard next) {
    if (proposer == leader && hasMajority(leader)) {
      ledger
          .with(List.of(next))
          .ifPresent(
              changed -> {
                ledger = changed;
                trace.add(
                    network.now
                        + " "
                        + next.phase()
                        + " "
                        + next.primary().runId()
                        + " "
                        + next.primary().histories()
                        + " "
                        + next.rosters().stream()
                            .map(roster -> roster.terms().replicas())
                            .toList());
              });
      leader.ledger = ledger;
    }
  }

  /// Runs until a write that is sent from now on is acknowledged, and returns how long that took;
  /// or nothing if `limit` passes.
  Optional<Long> nextWrite(long limit) {
    long from = network.now;
    while (acknowledged.isEmpty() || acknowledged.getLast().sentAt() <= from) {
      if (network.now - from > limit) {
        return Optional.empty();
      }
      network.runFor(10);
    }
    return Optional.of(network.now - from);
  }

  /// Ends every fault, and runs until all servers are in service.
  void settle() {
    for (Network.Node node : nodes()) {
      node.side = 0;
      node.frozen = false;
    }
    long from = network.now;
    do {
      network.runFor(200);
      if (network.now - from > 20_000) {
        throw failure("No recovery");
      }
    } while (!isWhole() || nextWrite(200).isEmpty());
  }

  List<Write> lost() {
    var kept = new HashSet<>(primary().stream);
    return acknowledged.stream().filter(write -> !kept.contains(write.id())).toList();
  }

  AssertionError failure(String what) {
    return new AssertionError(
        what
            + "\n"
            + String.join("\n", trace.subList(Math.max(0, trace.size() - 16), trace.size())));
  }

  private boolean isWhole() {
    List<String> names =
        replicas().stream()
            .filter(replica -> replica.priority > 0)
            .map(replica -> replica.address.port() + "-" + replica.life)
            .toList();
    return shard().phase() == Phase.SERVING
        && shard().rosters().size() == 1
        && shard().primary().runId().equals(primary().address.port() + "-" + primary().life)
        && Set.copyOf(shard().roster().terms().replicas()).equals(Set.copyOf(names))
        && replicas().stream()
            .allMatch(
                replica ->
                    primary().address.equals(replica.following)
                        && primary().offset() - replica.offset() < 10);
  }

  private boolean hasMajority(SimulatedSentinel member) {
    return !member.frozen && sentinels.stream().filter(member::reaches).count() >= 2;
  }

  private long raft() {
    if (leader != null && leader.leading && hasMajority(leader)) {
      ledAt = network.now;
    } else if (network.now - ledAt > 100) {
      SimulatedSentinel candidate = sentinels.get(network.random.nextInt(sentinels.size()));
      if (hasMajority(candidate)) {
        candidate.term =
            sentinels.stream().mapToLong(member -> member.term).max().orElseThrow() + 1;
        leader = candidate;
        ledAt = network.now;
        leader.leading = true;
      }
    }
    if (ledAt == network.now && leader != null) {
      for (SimulatedSentinel member : sentinels) {
        if (leader.reaches(member)) {
          member.term = leader.term;
          member.leading = member == leader;
          member.ledger = ledger;
        }
      }
    }
    return 20;
  }
}
