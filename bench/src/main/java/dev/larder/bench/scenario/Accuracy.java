package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Unit;
import dev.larder.resp.Reply;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// How often filters at their capacity answer wrongly, and how far HyperLogLog's counts are off.
final class Accuracy implements Scenario {
  private static final int CAPACITY = 1_000_000;
  private static final int BATCH = 1000;
  private static final int MOST_ITEMS = 100_000_000;
  private static final int MOST_SKETCHES = 100;

  /// The rates are expected values, so a measurement may pass them by this many standard errors.
  private static final int CHANCE = 3;

  private static final double STANDARD_ERROR = 0.008125;

  @Override
  public String title() {
    return "Accuracy";
  }

  @Override
  public void run(Bench bench) {
    try (Server server = bench.startCold(bench.larder(), Map.of())) {
      int capacity = (int) bench.effort().scaled(CAPACITY);
      for (double rate : List.of(0.01, 0.001)) {
        String reserve = "BF.RESERVE filter " + rate + " ";
        filter(bench, server, reserve + capacity + " NONSCALING", capacity, rate);
        filter(bench, server, reserve + capacity, capacity, rate);
        // Seven layers, all full.
        filter(bench, server, reserve + capacity / 127, capacity / 127 * 127, rate);
      }
      // Two buckets of two slots, with 255 fingerprints, in each of two layers.
      filter(bench, server, "CF.RESERVE filter " + capacity, capacity, 8.0 / 255);
      long mostItems = bench.effort().scaled(MOST_ITEMS);
      for (int items = 10; items <= mostItems; items *= 10) {
        sketches(bench, server, items, Math.clamp(mostItems / 10 / items, 1, MOST_SKETCHES));
      }
    }
  }

  private static void filter(Bench bench, Server server, String reserve, int items, double rate) {
    String name = "False positives after %d items in `%s`".formatted(items, reserve);
    if (!bench.wants(name)) {
      return;
    }
    String kind = reserve.substring(0, 2);
    server.call("FLUSHALL");
    server.call(reserve.split(" "));
    countYeses(server, kind + ".INSERT filter ITEMS", "in:", items);
    long found = countYeses(server, kind + ".MEXISTS filter", "in:", items);
    server.require(found == items, "has a false negative");
    double wrong = countYeses(server, kind + ".MEXISTS filter", "out:", items);
    report(bench, name, wrong / items, rate + CHANCE * Math.sqrt(rate / items));
  }

  private static void sketches(Bench bench, Server server, int items, int sketches) {
    String name = "HyperLogLog's error at %d items, over %d sketches".formatted(items, sketches);
    if (!bench.wants(name)) {
      return;
    }
    double squares = 0;
    for (int sketch = 0; sketch < sketches; sketch++) {
      server.call("FLUSHALL");
      inBatches(server, "PFADD sketch", items + ":" + sketch + ":", items).forEach(Reply::asLong);
      squares += Math.pow((double) server.call("PFCOUNT", "sketch").asLong() / items - 1, 2);
    }
    double bound = STANDARD_ERROR * (1 + CHANCE / Math.sqrt(2.0 * sketches));
    report(bench, name, Math.sqrt(squares / sketches), bound);
  }

  private static long countYeses(Server server, String command, String prefix, int items) {
    return inBatches(server, command, prefix, items)
        .flatMap(reply -> reply.asList().stream())
        .filter(answer -> answer.asLong() == 1)
        .count();
  }

  private static Stream<Reply> inBatches(Server server, String command, String prefix, int items) {
    return IntStream.iterate(0, first -> first < items, first -> first + BATCH)
        .mapToObj(
            first ->
                Stream.concat(
                    Stream.of(command.split(" ")),
                    IntStream.range(first, Math.min(first + BATCH, items))
                        .mapToObj(i -> prefix + i)))
        .map(words -> server.call(words.toArray(String[]::new)));
  }

  private static void report(Bench bench, String name, double share, double bound) {
    bench.report().add(Figure.alone(name, Unit.PERCENT, 100 * bound, 100 * share));
  }
}
