package dev.larder.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.BenchFailure;
import dev.larder.bench.harness.Contender;
import dev.larder.bench.harness.Effort;
import dev.larder.bench.harness.Machine;
import dev.larder.bench.harness.Programs;
import dev.larder.bench.report.Report;
import dev.larder.bench.scenario.Scenario;
import dev.larder.bench.scenario.Scenarios;
import dev.larder.simulator.TraceException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "larder-bench",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Measures Larder beside its peers, and prints each figure beside its target.",
    footer =
        "%n'larder-bench jmh [JMH's arguments]' runs the store's microbenchmarks.%n'larder-bench"
            + " library' measures the Java library.")
public final class Main implements Callable<Integer> {
  private final Path checkout = Machine.ownCheckout();

  @Parameters(
      paramLabel = "SCENARIO",
      completionCandidates = ScenarioNames.class,
      description = "Any of ${COMPLETION-CANDIDATES} (all but soak).")
  private List<String> names = new ArrayList<>();

  @Option(
      names = {"-f", "--filter"},
      paramLabel = "REGEX",
      description = "Only the rows whose names contain a match.")
  private Pattern filter = Pattern.compile("");

  @Option(
      names = "--trace",
      paramLabel = "FILE",
      arity = "1..*",
      description =
          "For hit-ratio and estimates: files with a key on each line, plain, .gz or .xz.")
  private List<Path> traces = new ArrayList<>();

  @Mixin private EffortOptions effortOptions = new EffortOptions();

  @Option(
      names = "--peer",
      paramLabel = "NAME=PROGRAM",
      description =
          "A server to compare with; repeat for more (Redis and Valkey from scripts/peers).")
  private Map<String, Path> peerPrograms = new LinkedHashMap<>();

  @Option(
      names = "--larder",
      paramLabel = "PROGRAM",
      description = "Larder's launcher (this checkout's).")
  private @Nullable Path launcher;

  @Option(names = "--server-core", paramLabel = "CPU", description = "The servers' core (0).")
  private int serverCore = 0;

  @Option(names = "--load-core", paramLabel = "CPU", description = "The load's core (1).")
  private int loadCore = 1;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The first port to try (any free one).")
  private int firstPort = 0;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  static final class ScenarioNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Scenarios.all().keySet().iterator();
    }
  }

  public static void main(String[] args) {
    Programs.killChildrenAtExit();
    System.exit(new CommandLine(new Main()).execute(args));
  }

  @Override
  public Integer call() {
    try {
      run();
      return 0;
    } catch (BenchFailure | TraceException e) {
      System.err.println(e.getMessage());
      return 1;
    }
  }

  private void run() {
    List<Scenario> scenarios = scenarios();
    Effort effort = effortOptions.effort();
    boolean needsServers = scenarios.stream().anyMatch(Scenario::needsServers);
    Contender larder = larder(needsServers);
    List<Contender> peers = needsServers ? peers() : List.of();
    var machine = new Machine(checkout, serverCore, loadCore, firstPort);
    machine.moveToLoadCore();

    var report =
        new Report(
            new PrintWriter(System.out, false, UTF_8),
            peers.stream().map(Contender::name).toList());
    if (needsServers) {
      report.paragraph(conditions(effort));
    }
    var bench = new Bench(machine, larder, peers, effort, filter, traces, report);
    for (Scenario scenario : scenarios) {
      report.section(scenario.title());
      scenario.run(bench);
    }
    if (report.isEmpty()) {
      throw new BenchFailure("Nothing was measured: no row that can run matches '" + filter + "'.");
    }
  }

  private List<Scenario> scenarios() {
    Map<String, Scenario> all = Scenarios.all();
    if (names.isEmpty()) {
      return all.values().stream().filter(Scenario::isInFullRun).toList();
    }
    var chosen = new ArrayList<Scenario>();
    for (String name : names) {
      Scenario scenario = all.get(name);
      if (scenario == null) {
        throw new BenchFailure(
            "There is no scenario '" + name + "'. Choose from " + all.keySet() + ".");
      }
      chosen.add(scenario);
    }
    return chosen;
  }

  private Contender larder(boolean toBeStarted) {
    if (launcher != null) {
      return Contender.larder(launcher.toAbsolutePath());
    }
    if (toBeStarted) {
      Programs.run(checkout.resolve("scripts/build").toString(), "cli");
    }
    return Contender.larder(checkout.resolve("larder"));
  }

  private List<Contender> peers() {
    if (peerPrograms.isEmpty()) {
      return List.of(
          Contender.peer("Redis", Machine.peerProgram(checkout, "redis-server")),
          Contender.peer("Valkey", Machine.peerProgram(checkout, "valkey-server")));
    }
    return peerPrograms.entrySet().stream()
        .map(peer -> Contender.peer(peer.getKey(), peer.getValue().toAbsolutePath()))
        .toList();
  }

  private static String conditions(Effort effort) {
    return String.format(
        Locale.ROOT,
        "Linux %s on %s. Rates are medians of %d rounds of %s s after %s s of warm-up, by %s."
            + " Ratios are Larder's figure over the better peer's.%s",
        System.getProperty("os.version"),
        System.getProperty("os.arch"),
        effort.rounds(),
        effort.round().toMillis() / 1000.0,
        effort.warmUp().toMillis() / 1000.0,
        effort.byCpuTime() ? "the server's CPU time" : "the clock",
        effort.scale() == 1
            ? ""
            : " Key counts are scaled by "
                + effort.scale()
                + ", which the targets do not allow for.");
  }
}
