package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Unit;
import dev.larder.engine.Engine;
import dev.larder.engine.Environment;
import dev.larder.engine.LocalClient;
import dev.larder.engine.keyspace.KeyspaceStats;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.resp.Reply;
import dev.larder.simulator.Trace;
import dev.larder.simulator.TraceFile;
import java.lang.ref.Reference;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The hit ratios that an engine under `allkeys-lru` predicts, beside real runs at those sizes and
/// policies. Each run is a whole engine, whose client stores what it misses.
final class Estimates implements Scenario {
  private static final int REQUESTS = 1_000_000;
  private static final int KEYS = 300_000;
  private static final int MEAN_ENTRY_BYTES = 250;
  private static final List<Integer> PLACES_OF_SIZES = List.of(0, 3, 5);
  private static final List<EvictionPolicy> POLICIES =
      List.of(
          EvictionPolicy.ALLKEYS_LRU, EvictionPolicy.ALLKEYS_LFU, EvictionPolicy.ALLKEYS_ADAPTIVE);

  /// A millisecond passes with each request.
  ///
  /// @param lifetimeSeconds 0 for none
  private record Workload(Trace trace, int lifetimeSeconds) {}

  @Override
  public String title() {
    return "Estimated hit ratios: the worst error at a quarter, once and twice the size";
  }

  @Override
  public boolean needsServers() {
    return false;
  }

  @Override
  public void run(Bench bench) {
    Stream.concat(
            synthetic(), bench.traces().stream().map(file -> new Workload(TraceFile.read(file), 0)))
        .filter(workload -> bench.wants(workload.trace.name()))
        .forEach(workload -> bench.report().add(worstError(workload)));
    if (bench.wants("Memory of the samples")) {
      double megabytes =
          (double) (heapAfterTraffic(true) - heapAfterTraffic(false)) / Standard.MEGABYTE;
      bench
          .report()
          .add(
              Figure.alone(
                  "Memory of the samples, full, with long keys", Unit.MEGABYTES, 16, megabytes));
    }
  }

  private static Stream<Workload> synthetic() {
    var random = new SplittableRandom(1);
    IntSupplier skewed = () -> (int) (KEYS * Math.pow(random.nextDouble(), 5));
    return Stream.of(
        new Workload(trace("Skewed", _ -> "" + skewed.getAsInt()), 0),
        new Workload(trace("Skewed, with lifetimes", _ -> "" + skewed.getAsInt()), 200),
        new Workload(
            trace(
                "Skewed, with a loop",
                i -> i % 2 == 0 ? "" + skewed.getAsInt() : "loop" + i % 50_000),
            0),
        new Workload(
            trace("Skewed, and drifting", i -> "" + (skewed.getAsInt() + i / 100_000 * 7919)), 0));
  }

  private static Trace trace(String name, IntFunction<String> key) {
    return Trace.of(name, IntStream.range(0, REQUESTS).mapToObj(key));
  }

  private static Figure worstError(Workload workload) {
    long limit = (long) workload.trace.entriesFor(10) * MEAN_ENTRY_BYTES;
    Reply curves =
        play(
            workload,
            limit,
            EvictionPolicy.ALLKEYS_LRU,
            (_, client) -> client.call("INSIGHT", "CURVES").field("curves"));
    double worst = 0;
    String where = "";
    for (EvictionPolicy policy : POLICIES) {
      for (int place : PLACES_OF_SIZES) {
        long bytes = curves.field("sizes").asList().get(place).asLong();
        double estimate = estimate(curves, policy, place);
        double real = play(workload, bytes, policy, (engine, _) -> hitPercent(engine));
        if (Math.abs(estimate - real) >= worst) {
          worst = Math.abs(estimate - real);
          where =
              String.format(
                  Locale.ROOT,
                  "%s in %,d KB: %.1f%% for %.1f%%",
                  policy.label(),
                  bytes >> 10,
                  estimate,
                  real);
        }
      }
    }
    return Figure.alone(workload.trace.name(), Unit.POINTS, 3, worst).withRemark(where);
  }

  private static double estimate(Reply curves, EvictionPolicy policy, int place) {
    Reply curve =
        curves.field("policies").asList().stream()
            .filter(each -> each.field("policy").asText().equals(policy.label()))
            .findFirst()
            .orElseThrow();
    return 100 * Double.parseDouble(curve.field("hitRatios").asList().get(place).asText());
  }

  private static double hitPercent(Engine engine) {
    KeyspaceStats stats = engine.keyspace().stats();
    return 100 * (double) stats.hits() / (double) (stats.hits() + stats.misses());
  }

  private static <T> T play(
      Workload workload,
      long bytes,
      EvictionPolicy policy,
      BiFunction<Engine, LocalClient, T> question) {
    var settings = new EngineSettings();
    settings.maxMemoryBytes = bytes;
    settings.evictionPolicy = policy;
    return play(workload, "key:", settings, question);
  }

  private static <T> T play(
      Workload workload,
      String prefix,
      EngineSettings settings,
      BiFunction<Engine, LocalClient, T> question) {
    var millis = new AtomicLong();
    InstantSource clock = () -> Instant.ofEpochMilli(millis.get());
    try (var engine = new Engine(settings, Environment.seeded(clock, 1));
        var client = new LocalClient(engine, "bench:0")) {
      for (int number : workload.trace.requests()) {
        String key = prefix + number;
        if (client.call("GET", key).isNull()) {
          String value = "x".repeat(20 + Math.floorMod(number * 7919, 400));
          client.call(
              workload.lifetimeSeconds == 0
                  ? new String[] {"SET", key, value}
                  : new String[] {"SET", key, value, "EX", "" + workload.lifetimeSeconds});
        }
        if (millis.incrementAndGet() % 100 == 0) {
          engine.upkeep();
        }
      }
      return question.apply(engine, client);
    }
  }

  /// The samples are all that an engine keeps on the heap by its traffic.
  private static long heapAfterTraffic(boolean sampling) {
    var settings = new EngineSettings();
    settings.insightSampling = sampling;
    var trace = Trace.of("", IntStream.range(0, 3 * REQUESTS).mapToObj(i -> "" + i % 10_000));
    return play(
        new Workload(trace, 0),
        "k".repeat(512),
        settings,
        (_, _) -> {
          try {
            System.gc();
            return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
          } finally {
            Reference.reachabilityFence(trace);
          }
        });
  }
}
