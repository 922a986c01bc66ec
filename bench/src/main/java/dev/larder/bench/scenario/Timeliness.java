package dev.larder.bench.scenario;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Effort;
import dev.larder.bench.harness.Load;
import dev.larder.bench.harness.Machine;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Report;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/// A few keys fall due among many that do not. Nothing reads them, and no request wakes the server
/// before it is asked what is left.
final class Timeliness implements Scenario {
  private static final int DUE_KEYS = 2000;
  private static final Duration ON_TIME = Duration.ofMillis(50);

  private record Outcome(double leftOnTime, double leftLater) {}

  @Override
  public String title() {
    return "Expiry of 2,000 unread keys among many long-lived ones";
  }

  @Override
  public void run(Bench bench) {
    Effort effort = bench.effort();
    String onTime = "Left " + ON_TIME.toMillis() + " ms after the deadline";
    String later = "Left " + effort.patience().toSeconds() + " s after the deadline";
    if (bench.wants(onTime) || bench.wants(later)) {
      Samples<Outcome> samples =
          bench.alone(effort.rounds(), Map.of(), server -> expire(server, effort));
      Report report = bench.report();
      report.add(samples.figure(onTime, Unit.KEYS, new Target.Absolute(0), Outcome::leftOnTime));
      report.add(samples.figure(later, Unit.KEYS, new Target.None(), Outcome::leftLater));
    }
  }

  private static Outcome expire(Server server, Effort effort) {
    long lasting = effort.scaled(Standard.KEYS);
    Standard.fill(server, lasting);
    Instant deadline = Instant.now().plusSeconds(1);
    server.fill(
        Load.of("SET due:%k %v PXAT " + deadline.toEpochMilli()).keys(DUE_KEYS).forEachKey());
    server.require(server.keyCount() == lasting + DUE_KEYS, "lacks keys before their deadline");
    return new Outcome(
        (double) (keysAt(server, deadline.plus(ON_TIME)) - lasting),
        (double) (keysAt(server, deadline.plus(effort.patience())) - lasting));
  }

  private static long keysAt(Server server, Instant time) {
    Machine.sleep(Duration.between(Instant.now(), time));
    return server.keyCount();
  }
}
