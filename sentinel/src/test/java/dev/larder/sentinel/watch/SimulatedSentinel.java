package dev.larder.sentinel.watch;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Ledger;
import dev.larder.sentinel.state.Shard;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/// The real [Watch] over a model of Raft that is as unhelpful as Raft's guarantees allow: a leader
/// that is cut off goes on believing that it leads.
final class SimulatedSentinel extends Network.Node implements World {
  private final Simulation simulation;
  private final Network network;
  final List<String> events = new ArrayList<>();
  Watch watch;
  long term;
  boolean leading;
  Ledger ledger;

  SimulatedSentinel(Simulation simulation, int port) {
    super(port);
    this.simulation = simulation;
    network = simulation.network;
    ledger = simulation.ledger;
  }

  void restart() {
    life++;
    frozen = false;
    leading = false;
    List<Address> members = simulation.sentinels.stream().map(member -> member.address).toList();
    watch = new Watch(this, address, () -> new Consensus(term, leading, members, ledger));
    network.every(this, watch::step);
  }

  @Override
  public long now() {
    return network.now;
  }

  @Override
  public void check(
      Shard shard, Address target, List<Instruction> instructions, Consumer<Answer> then) {
    SimulatedServer server = simulation.server(target);
    var none = new Answer(Optional.empty(), "no answer");
    call(server, () -> server.answersSentinels ? server.answer(instructions) : none, none, then);
  }

  @Override
  public void poll(Address member, Consumer<Optional<Opinion>> then) {
    SimulatedSentinel other =
        simulation.sentinels.stream()
            .filter(it -> it.address.equals(member))
            .findAny()
            .orElseThrow();
    call(
        other,
        () -> Optional.of(new Opinion(other.term, other.watch.primariesDown())),
        Optional.empty(),
        then);
  }

  @Override
  public void propose(Shard next, Runnable then) {
    network.on(
        this,
        network.random.nextInt(2, 20),
        () -> {
          simulation.commit(this, next);
          then.run();
        });
  }

  @Override
  public void announce(Event event) {
    events.add(event.type() + " " + event.details());
  }

  @Override
  public void warn(String message) {
    if (message.contains("fail over")) {
      simulation.trace.add(network.now + " " + message);
    }
  }

  private <T> void call(Network.Node callee, Supplier<T> answer, T onTimeout, Consumer<T> then) {
    var result = new CompletableFuture<T>();
    Consumer<T> once =
        value -> {
          if (result.complete(value)) {
            then.accept(value);
          }
        };
    int caller = life;
    network.on(this, Simulation.DOWN_AFTER, () -> once.accept(onTimeout));
    network.send(
        this,
        callee,
        () -> {
          T value = answer.get();
          if (life == caller) {
            network.send(callee, this, () -> once.accept(value));
          }
        });
  }
}
