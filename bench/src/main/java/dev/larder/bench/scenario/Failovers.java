package dev.larder.bench.scenario;

import dev.larder.bench.failover.Fault;
import dev.larder.bench.failover.Fleet;
import dev.larder.bench.failover.Node;
import dev.larder.bench.failover.Writers;
import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Contender;
import dev.larder.bench.harness.Machine;
import dev.larder.bench.harness.Samples;
import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Target;
import dev.larder.bench.report.Unit;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/// What a failover costs, beside the first peer under its own Sentinel.
final class Failovers implements Scenario {
  private static final String KILLED = "Primary killed: from down-after to the first write";
  private static final String FROZEN = "Primary frozen: from down-after to the first write";
  private static final String USURPED = "Writes that the frozen primary acknowledges once deposed";
  private static final String LOST =
      "Acknowledged writes lost over 50 failovers, with min-replicas-to-ack 1";
  private static final int DOWN_AFTER_MILLIS = 1000;
  private static final int FAILOVERS = 50;
  private static final int MOST_ROUNDS = 3;

  private record Outcome(double millis, long usurped) {}

  @Override
  public String title() {
    return "Failover";
  }

  @Override
  public void run(Bench bench) {
    var half = new Target.Ratio(0.5);
    if (bench.wants(KILLED)) {
      bench
          .report()
          .add(
              trials(bench, Node::kill, false)
                  .figure(KILLED, Unit.MILLISECONDS, half, Outcome::millis));
    }
    if (bench.wants(FROZEN) || bench.wants(USURPED)) {
      Samples<Outcome> samples = trials(bench, Node::freeze, true);
      bench.report().add(samples.figure(FROZEN, Unit.MILLISECONDS, half, Outcome::millis));
      bench
          .report()
          .add(samples.figure(USURPED, Unit.KEYS, new Target.Absolute(0), Outcome::usurped));
    }
    if (bench.wants(LOST)) {
      bench.report().add(lost(bench));
    }
  }

  private static Samples<Outcome> trials(Bench bench, Consumer<Node> fault, boolean wakes) {
    return Samples.interleaved(
        bench.larderAndFirstPeer(),
        Math.min(MOST_ROUNDS, bench.effort().rounds()),
        contender -> {
          try (Fleet fleet = fleet(bench, contender, DOWN_AFTER_MILLIS, 0);
              var writers = new Writers(fleet)) {
            return trial(fleet, writers, fault, wakes);
          }
        });
  }

  private static Outcome trial(Fleet fleet, Writers writers, Consumer<Node> fault, boolean wakes) {
    Machine.sleep(Duration.ofSeconds(1));
    Node old = fleet.primary();
    long startedAt = System.nanoTime();
    fault.accept(old);
    fleet.await("a new primary", Duration.ofMillis(10), () -> fleet.writesElsewhereThan(old));
    double millis = (System.nanoTime() - startedAt) / 1e6 - DOWN_AFTER_MILLIS;
    if (wakes) {
      writers.awaitWrite("to the new primary");
      old.heal();
      Machine.sleep(Duration.ofSeconds(1));
    }
    return new Outcome(millis, writers.history().countUsurped());
  }

  private static Figure lost(Bench bench) {
    try (Fleet fleet = fleet(bench, bench.larder(), DOWN_AFTER_MILLIS / 2, 1);
        var writers = new Writers(fleet)) {
      long failovers = bench.effort().scaled(FAILOVERS);
      for (int n = 0; writers.history().countFailovers() < failovers; n++) {
        (n % 2 == 0 ? Fault.KILL_PRIMARY : Fault.FREEZE_PRIMARY).inflict(fleet, writers);
      }
      long lost = writers.countLost();
      if (writers.history().countUsurped() > 0) {
        throw fleet.failure("a deposed primary acknowledged a write");
      }
      String remark =
          "of "
              + writers.history().size()
              + " in "
              + writers.history().countFailovers()
              + " failovers";
      return Figure.alone(LOST, Unit.KEYS, 0, (double) lost).withRemark(remark);
    }
  }

  /// Six processes share both cores.
  private static Fleet fleet(Bench bench, Contender contender, int downAfterMillis, int acks) {
    Machine machine = bench.machine();
    List<String> cores = List.of("taskset", "-c", machine.bothCores());
    return new Fleet(
        new Fleet.Plan(contender, downAfterMillis, acks, false, machine.firstPort(), cores));
  }
}
