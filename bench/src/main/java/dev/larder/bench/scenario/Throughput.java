package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Contender;
import dev.larder.bench.harness.Lineup;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.LoadResult;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.report.Report;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// The headline figures. Where Larder may use io_uring, it is also timed on epoll, as the peers
/// are.
final class Throughput implements Scenario {
  private record Row(String name, Load load, double target, boolean onEpoll) {}

  @Override
  public String title() {
    return "Throughput: 16-byte keys, 64-byte values, 50 connections";
  }

  @Override
  public void run(Bench bench) {
    List<Row> rows = rows().filter(row -> bench.wants(row.name())).toList();
    measure(bench, bench.larder(), rows.stream().filter(row -> !row.onEpoll()).toList());
    measure(
        bench,
        bench.larder().with("io-transport", "epoll"),
        rows.stream().filter(Row::onEpoll).toList());
  }

  private static Stream<Row> rows() {
    Load mget = Load.of("MGET" + " key:%k".repeat(10)).expectingValues();
    return Stream.of(
            rowsOf("GET", Standard.GET),
            rowsOf("SET with a TTL", Standard.SET),
            List.of(new Row("MGET of 10, pipeline 16", mget.pipeline(16), 2, false)))
        .flatMap(List::stream);
  }

  private static List<Row> rowsOf(String command, Load load) {
    return List.of(
        new Row(command + ", unpipelined", load, 1.05, false),
        new Row(command + ", pipeline 16", load.pipeline(16), 2.5, false),
        new Row(command + ", pipeline 64", load.pipeline(64), 3.5, false),
        new Row(command + " on epoll, unpipelined", load, 1, true),
        new Row(command + " on epoll, pipeline 16", load.pipeline(16), 2.5, true),
        new Row(command + " on epoll, pipeline 64", load.pipeline(64), 3.5, true));
  }

  private static void measure(Bench bench, Contender larder, List<Row> rows) {
    if (rows.isEmpty()) {
      return;
    }
    long keys = bench.effort().scaled(Standard.KEYS);
    var contenders = Stream.concat(Stream.of(larder), bench.peers().stream()).toList();
    try (Lineup lineup = bench.lineup(contenders, Map.of())) {
      lineup.each(server -> Standard.fill(server, keys));
      for (Row row : rows) {
        Samples<LoadResult> samples = lineup.time(row.load().keys(keys));
        Report report = bench.report();
        report.add(bench.rate(row.name(), row.target(), samples));
        report.add(
            samples.figure(
                row.name() + ": p99",
                Unit.MILLISECONDS,
                new Target.Ratio(1),
                LoadResult::p99Millis));
      }
    }
  }
}
