package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Lineup;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.LoadResult;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/// GET and SET through the less usual interfaces, and on shapes far from the usual ones. The target
/// is to be no slower.
final class Extremes implements Scenario {
  private static final String SOCKET = "server.sock";
  private static final int MOST_CONNECTIONS = 10_000;
  private static final long MOST_KEYS = 50_000_000;
  private static final String MANY_KEYS = "50 million keys";

  /// The connections of one run may still be closing as those of the next arrive.
  private static final Map<String, String> SETTINGS =
      Map.of(
          "unixsocket", SOCKET, "maxclients", "" + 3 * MOST_CONNECTIONS / 2, "tcp-backlog", "4096");

  private record Shape(
      String name, String key, long keys, int valueBytes, UnaryOperator<Load> way) {
    Shape(String name, UnaryOperator<Load> way) {
      this(name, "key:%k", Standard.KEYS, 64, way);
    }
  }

  private static final List<Shape> SHAPES =
      List.of(
          new Shape("RESP3, pipeline 16", load -> load.greeting("HELLO 3").pipeline(16)),
          new Shape("Unix socket", load -> load.overUnixSocket(SOCKET)),
          new Shape("Unix socket, pipeline 16", load -> load.overUnixSocket(SOCKET).pipeline(16)),
          new Shape("1 connection", load -> load.connections(1)),
          new Shape("1 connection, pipeline 16", load -> load.connections(1).pipeline(16)),
          new Shape("1 connection, pipeline 1,000", load -> load.connections(1).pipeline(1000)),
          new Shape("10,000 connections", load -> load.connections(MOST_CONNECTIONS)),
          new Shape(
              "1-byte values, pipeline 16", "key:%k", Standard.KEYS, 1, load -> load.pipeline(16)),
          new Shape(
              "4 KB keys, pipeline 16",
              "k".repeat(4084) + "%k",
              100_000,
              64,
              load -> load.pipeline(16)),
          new Shape(
              "10 MB values, 4 connections", "key:%k", 50, 10 << 20, load -> load.connections(4)));

  private record Crowded(LoadResult fill, LoadResult get, LoadResult set, long residentBytes) {}

  @Override
  public String title() {
    return "Other interfaces, and extreme shapes";
  }

  @Override
  public void run(Bench bench) {
    List<Shape> shapes = SHAPES.stream().filter(shape -> bench.wants(shape.name())).toList();
    if (!shapes.isEmpty()) {
      try (Lineup lineup = bench.lineup(SETTINGS)) {
        shapes.forEach(shape -> measure(bench, lineup, shape));
      }
    }
    if (bench.wants(MANY_KEYS)) {
      measureManyKeys(bench);
    }
  }

  private static void measure(Bench bench, Lineup lineup, Shape shape) {
    long keys = bench.effort().scaled(shape.keys());
    Load set =
        Load.of("SET " + shape.key() + " %v EX 36000").keys(keys).valueBytes(shape.valueBytes());
    Load get =
        Load.of("GET " + shape.key()).keys(keys).valueBytes(shape.valueBytes()).expectingValues();
    int depth = Math.clamp((1 << 20) / shape.valueBytes(), 1, 256);
    lineup.each(
        server -> {
          server.call("FLUSHALL");
          server.fill(set.forEachKey().pipeline(depth));
        });
    bench.report().add(bench.rate(shape.name() + ": GET", 1, lineup.time(shape.way().apply(get))));
    bench.report().add(bench.rate(shape.name() + ": SET", 1, lineup.time(shape.way().apply(set))));
  }

  /// One server at a time, since together they would need more memory than most machines have.
  private static void measureManyKeys(Bench bench) {
    Samples<Crowded> samples = bench.alone(1, Map.of(), server -> crowd(bench, server));
    bench.report().add(bench.rate(MANY_KEYS + ": filling", 1, samples, Crowded::fill));
    bench.report().add(bench.rate(MANY_KEYS + ", pipeline 16: GET", 1, samples, Crowded::get));
    bench.report().add(bench.rate(MANY_KEYS + ", pipeline 16: SET", 1, samples, Crowded::set));
    bench
        .report()
        .add(
            samples.figure(
                MANY_KEYS + ": resident",
                Unit.MEGABYTES,
                new Target.Ratio(1),
                crowded -> crowded.residentBytes() / Standard.MEGABYTE));
  }

  private static Crowded crowd(Bench bench, Server server) {
    long keys = bench.effort().scaled(MOST_KEYS);
    LoadResult fill = server.fill(Standard.SET.keys(keys).forEachKey());
    return new Crowded(
        fill,
        warmed(bench, server, Standard.GET.keys(keys).pipeline(16)),
        warmed(bench, server, Standard.SET.keys(keys).pipeline(16)),
        server.residentBytes());
  }

  private static LoadResult warmed(Bench bench, Server server, Load load) {
    server.run(load, bench.effort().warmUp());
    return server.run(load, bench.effort().round().multipliedBy(bench.effort().rounds()));
  }
}
