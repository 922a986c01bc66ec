package dev.larder.bench.harness;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/// Servers that hold their data side by side and take turns. All but one are frozen, so that no
/// server's upkeep or compiler runs in another's time.
public final class Lineup implements AutoCloseable {
  private final Map<Contender, Server> servers;
  private final Effort effort;

  Lineup(Effort effort) {
    this(new LinkedHashMap<>(), effort);
  }

  private Lineup(Map<Contender, Server> servers, Effort effort) {
    this.servers = servers;
    this.effort = effort;
  }

  void add(Server server) {
    servers.put(server.contender(), server);
    server.freeze();
  }

  public List<Contender> contenders() {
    return List.copyOf(servers.keySet());
  }

  /// A view of the servers that pass a test. It needs no closing.
  public Lineup those(Predicate<Server> test) {
    var chosen = new LinkedHashMap<>(servers);
    chosen.keySet().removeIf(contender -> !turn(contender, test::test));
    return new Lineup(chosen, effort);
  }

  public <T> Map<Contender, T> ask(Function<Server, T> question) {
    var answers = new LinkedHashMap<Contender, T>();
    contenders().forEach(contender -> answers.put(contender, turn(contender, question)));
    return answers;
  }

  public void each(Consumer<Server> action) {
    ask(
        server -> {
          action.accept(server);
          return server;
        });
  }

  /// Warms each server up with a load, and then times it in interleaved rounds.
  public Samples<LoadResult> time(Load load) {
    return time(load, server -> server.run(load, effort.round()));
  }

  /// As [#time], for a measurement that takes more than running the load.
  public <T> Samples<T> time(Load load, Function<Server, T> round) {
    each(server -> server.run(load, effort.warmUp()));
    return rounds(round, effort);
  }

  /// As [#time] in [short turns][Effort#inShortTurns]. A server's warm-up ends early, once it has
  /// had a turn in which it compiled nothing.
  public Samples<LoadResult> timeBriefly(Load load) {
    Effort brief = effort.inShortTurns();
    each(server -> warmUpUntilCompiled(server, load, brief));
    return rounds(server -> server.run(load, brief.round()), brief);
  }

  @Override
  public void close() {
    servers.values().forEach(Server::close);
  }

  private static void warmUpUntilCompiled(Server server, Load load, Effort effort) {
    long end = System.nanoTime() + effort.warmUp().toNanos();
    long ticks;
    do {
      ticks = server.compilerTicks();
      server.run(load, effort.round());
    } while (server.compilerTicks() != ticks && System.nanoTime() < end);
  }

  private <T> Samples<T> rounds(Function<Server, T> round, Effort timing) {
    return Samples.interleaved(contenders(), timing.rounds(), contender -> turn(contender, round));
  }

  private <T> T turn(Contender contender, Function<Server, T> action) {
    Server server = requireNonNull(servers.get(contender));
    server.thaw();
    T result = action.apply(server);
    server.freeze();
    return result;
  }
}
