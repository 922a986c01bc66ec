package dev.larder.bench.harness;

import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Report;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// What a scenario works with: the contenders, two ways to measure them, and the report.
///
/// @param filter picks rows by any part of their names
/// @param traces the files of keys on which to measure hit ratios
public record Bench(
    Machine machine,
    Contender larder,
    List<Contender> peers,
    Effort effort,
    Pattern filter,
    List<Path> traces,
    Report report) {

  private static final double SATURATED = 0.95;
  private static final Load WARM_UP =
      Load.of("SET warm:%k %v PX 100", "GET warm:%k").keys(10_000).pipeline(4);

  public boolean wants(String row) {
    return filter.matcher(row).find();
  }

  public List<Contender> contenders() {
    return Stream.concat(Stream.of(larder), peers.stream()).toList();
  }

  /// For a scenario that takes too long to run on every peer.
  public List<Contender> larderAndFirstPeer() {
    return List.of(larder, peers.getFirst());
  }

  /// Starts a server, and does nothing more with it.
  public Server startCold(Contender contender, Map<String, String> settings) {
    return new Server(contender, machine, settings);
  }

  /// As [#startCold], on the load's core, for a server that serves the one that is measured.
  public Server startBesideLoad(Contender contender, Map<String, String> settings) {
    return new Server(contender, machine, "" + machine.loadCore(), settings);
  }

  /// As [#startCold], on the server's core and the load's.
  public Server startOnBothCores(Contender contender, Map<String, String> settings) {
    return new Server(contender, machine, machine.bothCores(), settings);
  }

  /// Warm and empty servers, for loads that can pause between rounds.
  public Lineup lineup(Map<String, String> settings) {
    return lineup(contenders(), settings);
  }

  public Lineup lineup(List<Contender> contenders, Map<String, String> settings) {
    return lineup(contenders, contender -> startCold(contender, settings));
  }

  public Lineup lineup(List<Contender> contenders, Function<Contender, Server> start) {
    var lineup = new Lineup(effort);
    try {
      contenders.forEach(contender -> lineup.add(start.apply(contender)));
      lineup.each(this::warmUp);
      return lineup;
    } catch (RuntimeException e) {
      lineup.close();
      throw e;
    }
  }

  /// Gives each round of a trial a new, warm and empty server: for trials that depend on the clock,
  /// or on a process's whole life.
  public <T> Samples<T> alone(int rounds, Map<String, String> settings, Function<Server, T> trial) {
    return alone(contenders(), rounds, settings, trial);
  }

  public <T> Samples<T> alone(
      List<Contender> contenders,
      int rounds,
      Map<String, String> settings,
      Function<Server, T> trial) {
    return Samples.interleaved(
        contenders,
        rounds,
        contender -> {
          try (Server server = startCold(contender, settings)) {
            warmUp(server);
            return trial.apply(server);
          }
        });
  }

  /// Measures each contender once in each of the usual rounds.
  public <T> Samples<T> inRounds(Function<Contender, T> measure) {
    return inRounds(effort.rounds(), measure);
  }

  public <T> Samples<T> inRounds(int rounds, Function<Contender, T> measure) {
    return Samples.interleaved(contenders(), rounds, measure);
  }

  /// The throughput of a timed load, with a target of `times` the better peer's.
  public Figure rate(String name, double times, Samples<LoadResult> samples) {
    return rate(name, times, samples, result -> result);
  }

  public <T> Figure rate(
      String name, double times, Samples<T> samples, Function<T, LoadResult> result) {
    ToDoubleFunction<LoadResult> rate =
        effort.byCpuTime()
            ? run -> 1e9 / run.serverNanosPerRequest()
            : LoadResult::requestsPerSecond;
    Figure figure =
        samples.figure(
            name,
            Unit.REQUESTS_PER_SECOND,
            new Target.Ratio(times),
            sample -> rate.applyAsDouble(result.apply(sample)));
    boolean saturated = samples.ofLarder(sample -> result.apply(sample).loadBusy()) >= SATURATED;
    return saturated ? figure.withRemark("load's core full") : figure;
  }

  /// Runs mixed requests on a server that takes writes, and empties it.
  public void warmUp(Server server) {
    server.run(WARM_UP, effort.warmUp());
    server.call("FLUSHALL");
  }
}
