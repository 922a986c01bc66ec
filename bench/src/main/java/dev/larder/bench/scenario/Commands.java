package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Contender;
import dev.larder.bench.harness.Effort;
import dev.larder.bench.harness.Lineup;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.LoadResult;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Figure;
import dev.larder.bench.table.Block;
import dev.larder.bench.table.Tables;
import dev.larder.resp.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Times the rows of the tables, and then lists those that fare worst.
final class Commands implements Scenario {
  private static final long MEMBERS = 1_000_000;
  private static final int WORST_SHOWN = 10;
  private static final int COMPARED_SCRIPTS = 3;
  private static final int COMPARED_LENGTHS = 100;

  /// With slower commands than this, full pipelines would outlast a round.
  private static final double HEAVY_NANOS = 100_000;

  /// One probe may coincide with a server's upkeep.
  private static final int PROBES = 3;

  @Override
  public String title() {
    return "Commands: 50 connections, pipeline 16";
  }

  @Override
  public void run(Bench bench) {
    List<Batch> batches =
        Tables.readAll(bench.machine().checkout()).stream()
            .flatMap(block -> block.sizes().stream().map(size -> new Batch(bench, block, size)))
            .filter(batch -> !batch.wantedRows().isEmpty())
            .toList();
    if (batches.isEmpty()) {
      return;
    }
    Effort turns = bench.effort().inShortTurns();
    bench
        .report()
        .paragraph(
            "Commands are timed in %d rounds of %d ms, after a warm-up that ends once a server compiles no more."
                .formatted(turns.rounds(), turns.round().toMillis()));
    var lacks = new Lacks();
    var figures = new ArrayList<Figure>();
    try (Lineup lineup = bench.lineup(Map.of())) {
      batches.forEach(batch -> figures.addAll(batch.measure(lineup, lacks)));
    }
    lacks.addTo(bench.report());
    if (figures.size() > WORST_SHOWN) {
      bench.report().section("The worst ratios");
      figures.stream()
          .filter(figure -> figure.ratio().isPresent())
          .sorted(Comparator.comparingDouble(figure -> figure.ratio().orElseThrow()))
          .limit(WORST_SHOWN)
          .forEach(bench.report()::add);
    }
  }

  /// A block at one of its sizes, whose rows share one copy of the data.
  private record Batch(Bench bench, Block block, int size) {
    List<Block.Row> wantedRows() {
      return block.rows().stream().filter(row -> bench.wants(name(row))).toList();
    }

    List<Figure> measure(Lineup everyone, Lacks lacks) {
      Lineup lineup = everyone.those(server -> lacks.knowsAll(server, block.setUpCommands()));
      if (!hasLarder(lineup)) {
        return List.of();
      }
      lineup.each(this::fill);

      // Timed runs leave each server with different values, so all comparing comes first.
      var timings = new ArrayList<Supplier<Figure>>();
      for (Block.Row row : wantedRows()) {
        Lineup able =
            lineup.those(server -> lacks.knowsAll(server, Block.commandsIn(row.script())));
        if (hasLarder(able)) {
          Load load = load(row.script());
          Replies.requireAlike(
              name(row), able.ask(server -> server.sample(load, COMPARED_SCRIPTS)), row.loose());
          timings.add(() -> time(row, able));
          if (!able.contenders().equals(lineup.contenders())) {
            lineup.each(this::fill); // The row may have changed the data of those that ran it.
          }
        }
      }
      var figures = new ArrayList<Figure>();
      for (Supplier<Figure> timing : timings) {
        figures.add(timing.get());
        bench.report().add(figures.getLast());
      }
      return figures;
    }

    private void fill(Server server) {
      server.call("FLUSHALL");
      block.fills(size).forEach(fill -> server.fill(fill.keys(keys())));
    }

    private Figure time(Block.Row row, Lineup lineup) {
      Load load = load(row.script());
      Map<Contender, List<Reply>> lengths = lineup.ask(this::lengths);
      boolean heavy = isHeavy(load, lineup);
      Samples<LoadResult> samples =
          lineup.timeBriefly(heavy ? load.connections(2) : load.pipeline(16));
      lineup.each(
          server ->
              server.require(
                  lengths(server).equals(lengths.get(server.contender())),
                  "has keys of another length after " + name(row)));
      Figure figure = bench.rate(name(row), row.target(), samples);
      return heavy ? figure.withRemark("2 connections, unpipelined") : figure;
    }

    /// Goes by the peers, since Larder may have yet to compile the command.
    private static boolean isHeavy(Load load, Lineup lineup) {
      return lineup
          .those(server -> server.contender().isPeer())
          .ask(server -> IntStream.range(0, PROBES).allMatch(_ -> seemsHeavy(load, server)))
          .containsValue(true);
    }

    private static boolean seemsHeavy(Load load, Server server) {
      LoadResult probe = server.run(load.connections(1), Duration.ofMillis(10));
      return probe.serverNanosPerRequest() > HEAVY_NANOS;
    }

    private List<Reply> lengths(Server server) {
      return block
          .length()
          .map(script -> server.sample(load(script).pipeline(COMPARED_LENGTHS), COMPARED_LENGTHS))
          .orElse(List.of());
    }

    private boolean hasLarder(Lineup lineup) {
      return lineup.contenders().contains(bench.larder());
    }

    private Load load(String script) {
      return block.load(script, size).keys(keys());
    }

    /// At least two, for the commands that combine keys.
    private long keys() {
      return Math.max(2, bench.effort().scaled(MEMBERS) / size);
    }

    private String name(Block.Row row) {
      return block.table() + " of " + size + ": `" + row.script() + "`";
    }
  }
}
