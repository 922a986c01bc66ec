package dev.larder.bench.failover;

import dev.larder.bench.harness.BenchFailure;
import dev.larder.bench.harness.Contender;
import dev.larder.bench.harness.Machine;
import dev.larder.bench.harness.Programs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "larder-bench faults",
    sortOptions = false,
    description =
        "Kills, freezes and partitions real servers and sentinels, and checks the history of"
            + " acknowledged writes.")
public final class FaultRun implements Callable<Integer> {
  @Option(names = "--seed", description = "Decides the order of the faults (${DEFAULT-VALUE}).")
  private long seed = 1;

  @Option(names = "--rounds", description = "How often each fault occurs (${DEFAULT-VALUE}).")
  private int rounds = 1;

  @Option(names = "--faults", split = ",", description = "Any of ${COMPLETION-CANDIDATES} (all).")
  private List<Fault> faults = new ArrayList<>(List.of(Fault.values()));

  @Option(
      names = "--acks",
      description = "min-replicas-to-ack: 1, or 0 to allow lost writes (${DEFAULT-VALUE}).")
  private int acks = 1;

  @Option(
      names = "--down-after",
      paramLabel = "MS",
      description = "down-after-milliseconds (${DEFAULT-VALUE}).")
  private int downAfterMillis = 1000;

  @Option(names = "--port", description = "The first port to try.")
  private int firstPort = 0;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    Programs.killChildrenAtExit();
    System.exit(
        new CommandLine(new FaultRun()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() {
    var larder = Contender.larder(Machine.ownCheckout().resolve("larder"));
    try (var fleet =
            new Fleet(new Fleet.Plan(larder, downAfterMillis, acks, true, firstPort, List.of()));
        var writers = new Writers(fleet)) {
      run(fleet, writers);
      return 0;
    } catch (BenchFailure e) {
      System.err.println("Seed " + seed + ": " + e.getMessage());
      return 1;
    }
  }

  private void run(Fleet fleet, Writers writers) {
    var schedule =
        new ArrayList<>(
            Collections.nCopies(rounds, faults).stream().flatMap(List::stream).toList());
    Collections.shuffle(schedule, new Random(seed));
    writers.awaitWrite("at the start");
    for (Fault fault : schedule) {
      long startedAt = System.nanoTime();
      fault.inflict(fleet, writers);
      System.out.println(
          fault
              + ": whole again after "
              + Duration.ofNanos(System.nanoTime() - startedAt).toMillis()
              + " ms");
    }
    long lost = writers.countLost();
    long usurped = writers.history().countUsurped();
    String verdict =
        "of "
            + writers.history().size()
            + " acknowledged writes over "
            + writers.history().countFailovers()
            + " failovers, "
            + lost
            + " were lost and "
            + usurped
            + " came from a deposed primary";
    if (usurped > 0 || (acks > 0 && lost > 0)) {
      throw fleet.failure(verdict);
    }
    System.out.println("The replicas agree, and " + verdict);
  }
}
