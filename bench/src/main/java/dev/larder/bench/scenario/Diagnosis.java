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
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/// How soon `larder doctor` names a trouble that is planted in healthy traffic.
final class Diagnosis implements Scenario {
  private static final long KEYS = 200_000;
  private static final Duration HEALTHY_FIRST = Duration.ofSeconds(3);
  private static final Duration PATIENCE = Duration.ofSeconds(7);

  /// @param subject what the finding must name
  private record Trouble(String name, String kind, String subject, Consumer<Server> plant) {}

  private static final List<Trouble> TROUBLES =
      List.of(
          new Trouble(
              "A hot key about to expire",
              "hot-key-expiring",
              "front:page",
              server -> {
                server.call("SET", "front:page", "value", "EX", "30");
                server.fill(light("GET front:page").lasting(PATIENCE));
              }),
          new Trouble(
              "A miss storm",
              "miss-storm",
              "absent:*",
              server -> server.fill(light("GET absent:%k").lasting(PATIENCE))),
          new Trouble(
              "A wave of expiry",
              "expiry-wave",
              "wave:*",
              server ->
                  server.fill(Load.of("SET wave:%k %v EX 120").keys(KEYS / 20).forEachKey())));

  @Override
  public String title() {
    return "From planting a trouble to the end of the larder doctor that names it";
  }

  @Override
  public void run(Bench bench) {
    var settings = Map.of("maxmemory", "256mb", "maxmemory-policy", "allkeys-lru");
    for (Trouble trouble : TROUBLES) {
      if (bench.wants(trouble.name)) {
        try (Server server = bench.startCold(bench.larder(), settings);
            var loads = Executors.newCachedThreadPool()) {
          double millis = (double) timeToName(trouble, server, loads).toMillis();
          bench.report().add(Figure.alone(trouble.name, Unit.MILLISECONDS, 5000, millis));
        }
      }
    }
  }

  private static Duration timeToName(Trouble trouble, Server server, Executor loads) {
    Standard.fill(server, KEYS);
    Load shop =
        light("GET key:%k").connections(4).lasting(HEALTHY_FIRST.plus(PATIENCE).multipliedBy(2));
    var healthy = CompletableFuture.runAsync(() -> server.fill(shop), loads);
    Machine.sleep(HEALTHY_FIRST);
    String findings = doctor(server);
    server.require(findings.equals("[]"), "found fault with healthy traffic: " + findings);
    long plantedAt = System.nanoTime();
    var planting = CompletableFuture.runAsync(() -> trouble.plant.accept(server), loads);
    Duration time;
    do {
      findings = doctor(server);
      time = Duration.ofNanos(System.nanoTime() - plantedAt);
    } while (!findings.contains(trouble.kind) && time.compareTo(PATIENCE) < 0);
    server.require(
        findings.contains(trouble.kind) && findings.contains(trouble.subject),
        "did not name " + trouble.subject + ": " + findings);
    CompletableFuture.allOf(healthy, planting).join();
    return time;
  }

  /// Leaves the doctor some of the load's core.
  private static Load light(String script) {
    return Load.of(script).keys(KEYS).connections(1);
  }

  private static String doctor(Server server) {
    String launcher = server.contender().program().toString();
    return Programs.run(launcher, "doctor", "redis://127.0.0.1:" + server.port(), "--json");
  }
}
