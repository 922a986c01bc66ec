package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Lineup;
import dev.larder.bench.harness.Load;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/// GET and SET beyond the standard sizes. Past a kilobyte the kernel's copying sets the pace, and
/// the target is only to keep level.
final class Sizes implements Scenario {
  private static final long MOST_DATA_BYTES = 512 << 20;
  private static final int KEY_NUMBER_BYTES = 12;

  private record Shape(int keyBytes, int valueBytes, int pipeline, double target) {
    String name(String command) {
      return String.format(
          Locale.ROOT,
          "%s, key %d B, value %,d B, pipeline %d",
          command,
          keyBytes,
          valueBytes,
          pipeline);
    }
  }

  private static final List<Shape> SHAPES =
      List.of(
          new Shape(12, 8, 16, 2),
          new Shape(64, 64, 16, 2),
          new Shape(200, 64, 16, 2),
          new Shape(16, 256, 16, 2),
          new Shape(16, 1 << 10, 16, 2),
          new Shape(16, 4 << 10, 16, 1),
          new Shape(16, 16 << 10, 16, 1),
          new Shape(16, 128 << 10, 1, 1),
          new Shape(16, 1 << 20, 1, 1));

  @Override
  public String title() {
    return "Other key and value sizes";
  }

  @Override
  public void run(Bench bench) {
    List<Shape> shapes =
        SHAPES.stream()
            .filter(shape -> bench.wants(shape.name("GET")) || bench.wants(shape.name("SET")))
            .toList();
    if (!shapes.isEmpty()) {
      try (Lineup lineup = bench.lineup(Map.of())) {
        shapes.forEach(shape -> measure(bench, lineup, shape));
      }
    }
  }

  private static void measure(Bench bench, Lineup lineup, Shape shape) {
    long keys =
        bench.effort().scaled(Math.min(Standard.KEYS, MOST_DATA_BYTES / shape.valueBytes()));
    String key = "k".repeat(shape.keyBytes() - KEY_NUMBER_BYTES) + "%k";
    Function<String, Load> load =
        script ->
            Load.of(script).keys(keys).valueBytes(shape.valueBytes()).pipeline(shape.pipeline());
    Load set = load.apply("SET " + key + " %v EX 36000");
    lineup.each(
        server -> {
          server.call("FLUSHALL");
          server.fill(set.forEachKey().connections(8).pipeline(shape.pipeline()));
        });
    var loads = Map.of("GET", load.apply("GET " + key).expectingValues(), "SET", set);
    new TreeMap<>(loads)
        .forEach(
            (command, timed) -> {
              String name = shape.name(command);
              if (bench.wants(name)) {
                bench.report().add(bench.rate(name, shape.target(), lineup.time(timed)));
              }
            });
  }
}
