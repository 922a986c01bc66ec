package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.Machine;
import dev.larder.bench.harness.Programs;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Unit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/// How soon `larder doctor` names a trouble that is planted in healthy traffic. The doctor and the
/// loads share one core.
final class Diagnosis implements Scenario {
  private static final long KEYS = 200_000;

  /// As far back as the server looks, so that a trouble starts as a small part of what it sees.
  private static final Duration HEALTHY_FIRST = Duration.ofSeconds(8);

  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration TURN = Duration.ofSeconds(1);

  /// @param subject what the finding must name
  /// @param turn is repeated until then
  private record Trouble(String name, String kind, String subject, Consumer<Server> turn) {}

  private static final List<Trouble> TROUBLES =
      List.of(
          new Trouble(
              "A hot key",
              "hot-key",
              "front:page",
              server -> {
                server.call("SET", "front:page", "value");
                server.run(light("GET front:page", 2), TURN);
              }),
          new Trouble(
              "A hot key about to expire",
              "hot-key-expiring",
              "front:page",
              server -> {
                server.call("SET", "front:page", "value", "EX", "50", "NX");
                server.run(light("GET front:page", 1), TURN);
              }),
          new Trouble(
              "A miss storm",
              "miss-storm",
              "absent:*",
              server -> server.run(light("GET absent:%k", 1), TURN)),
          new Trouble(
              "A wave of expiry",
              "expiry-wave",
              "wave:*",
              server -> {
                server.fill(Load.of("SET wave:%k %v EX 120 NX").keys(KEYS / 20).forEachKey());
                Machine.sleep(TURN);
              }));

  @Override
  public String title() {
    return "From planting a trouble to the end of the larder doctor that names it";
  }

  @Override
  public void run(Bench bench) {
    var settings = Map.of("maxmemory", "256mb", "maxmemory-policy", "allkeys-lru");
    for (Trouble trouble : TROUBLES) {
      if (bench.wants(trouble.name)) {
        try (Server server = bench.startCold(bench.larder(), settings)) {
          Standard.fill(server, KEYS);
          Duration time =
              during(
                  () -> server.run(light("GET key:%k", 4), TURN),
                  () -> plantOnceSettled(trouble, server));
          bench
              .report()
              .add(Figure.alone(trouble.name, Unit.MILLISECONDS, 5000, (double) time.toMillis()));
        }
      }
    }
  }

  private static Duration plantOnceSettled(Trouble trouble, Server server) {
    Machine.sleep(HEALTHY_FIRST);
    String findings = doctor(server);
    server.require(findings.equals("[]"), "found fault with healthy traffic: " + findings);
    return during(() -> trouble.turn.accept(server), () -> timeToName(trouble, server));
  }

  private static Duration timeToName(Trouble trouble, Server server) {
    long plantedAt = System.nanoTime();
    while (true) {
      String findings = doctor(server);
      Duration time = Duration.ofNanos(System.nanoTime() - plantedAt);
      if (findings.contains('"' + trouble.kind + '"') && findings.contains(trouble.subject)) {
        return time;
      }
      server.require(
          time.compareTo(PATIENCE) < 0, "did not name " + trouble.subject + ": " + findings);
    }
  }

  /// Repeats `turn` on another thread for as long as a measurement takes.
  private static Duration during(Runnable turn, Supplier<Duration> measurement) {
    var isOver = new AtomicBoolean();
    var turns =
        CompletableFuture.runAsync(
            () -> {
              while (!isOver.get()) {
                turn.run();
              }
            },
            job -> Thread.ofPlatform().start(job));
    try {
      return measurement.get();
    } finally {
      isOver.set(true);
      turns.join();
    }
  }

  /// Unpipelined, which leaves the doctor some of the core.
  private static Load light(String script, int connections) {
    return Load.of(script).keys(KEYS).connections(connections);
  }

  private static String doctor(Server server) {
    String launcher = server.contender().program().toString();
    return Programs.run(launcher, "doctor", "redis://127.0.0.1:" + server.port(), "--json");
  }
}
