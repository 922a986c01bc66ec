package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Lineup;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.LoadResult;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Unit;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// How long each request holds the engine lock, which bounds the rate on any number of cores. With
/// two loops Larder also has the load's core, while the peers stay on one thread.
final class Loops implements Scenario {
  private record Row(String name, Load load) {}

  private record Round(LoadResult result, double lockNanos) {}

  private static final List<Row> ROWS =
      List.of(
          new Row("GET, unpipelined", Standard.GET),
          new Row("GET, pipeline 16", Standard.GET.pipeline(16)),
          new Row("SET, unpipelined", Standard.SET),
          new Row("SET, pipeline 16", Standard.SET.pipeline(16)));

  @Override
  public String title() {
    return "Event loops and the engine lock: 50 connections";
  }

  @Override
  public void run(Bench bench) {
    measure(bench, "One loop", () -> bench.lineup(Map.of()));
    measure(
        bench,
        "Two loops",
        () ->
            bench.lineup(
                bench.contenders(),
                contender ->
                    contender.isPeer()
                        ? bench.startCold(contender, Map.of())
                        : bench.startOnBothCores(contender, Map.of("io-threads", "2"))));
  }

  private static void measure(Bench bench, String loops, Supplier<Lineup> start) {
    List<Row> rows = ROWS.stream().filter(row -> bench.wants(loops + ": " + row.name())).toList();
    if (rows.isEmpty()) {
      return;
    }
    long keys = bench.effort().scaled(Standard.KEYS);
    try (Lineup lineup = start.get()) {
      lineup.each(server -> Standard.fill(server, keys));
      for (Row row : rows) {
        String name = loops + ": " + row.name();
        Load load = row.load().keys(keys);
        Samples<Round> samples = lineup.time(load, server -> round(bench, server, load));
        bench.report().add(bench.rate(name, 1, samples, Round::result));
        bench
            .report()
            .add(
                Figure.shown(
                    name + ": lock held per request",
                    Unit.NANOSECONDS,
                    samples.ofLarder(Round::lockNanos)));
      }
    }
  }

  private static Round round(Bench bench, Server server, Load load) {
    long before = heldMicros(server);
    LoadResult result = server.run(load, bench.effort().round());
    return new Round(result, 1000.0 * (heldMicros(server) - before) / result.requests());
  }

  private static long heldMicros(Server server) {
    return server.contender().isPeer() ? 0 : server.info("engine_lock_held_usec");
  }
}
