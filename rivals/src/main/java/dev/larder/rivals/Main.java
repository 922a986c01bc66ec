package dev.larder.rivals;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.bench.harness.Contender;
import dev.larder.bench.harness.Machine;
import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Report;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "larder-bench library",
    sortOptions = false,
    description = "Measures the Java library beside Spring Data Redis, Redisson and JetCache.")
public final class Main implements Runnable {
  enum Scenario {
    STAMPEDE,
    EXPIRY,
    RACE,
    ABSENT,
    OUTAGE,
    HIT
  }

  @Parameters(
      paramLabel = "SCENARIO",
      description = "Any of stampede, expiry, race, absent, outage, hit (all).")
  private List<Scenario> scenarios = List.of(Scenario.values());

  @Option(names = "--quick", description = "A twentieth of the ids and rounds, and shorter times.")
  private boolean quick;

  @Option(names = "--keys", paramLabel = "COUNT", description = "That hit reads in turn (1024).")
  private int hitKeys = 1024;

  @Option(
      names = "--padding",
      paramLabel = "BYTES",
      description = "Added to each value that hit reads, which has about 30 (0).")
  private int hitPadding = 0;

  @Option(
      names = "--server",
      paramLabel = "PROGRAM",
      description = "The server that all use (Redis from scripts/peers).")
  private @Nullable Path program;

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

  public static void main(String[] args) {
    // Each client would log every step of an outage.
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    LogManager.getLogManager().reset();
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public void run() {
    Path checkout = Machine.ownCheckout();
    Path serverProgram =
        program != null ? program.toAbsolutePath() : Machine.peerProgram(checkout, "redis-server");
    var out = new PrintWriter(System.out, false, UTF_8);
    var protectionReport = new Report(out, Rival.ALL.stream().map(Rival::name).toList());
    protectionReport.section("Protection");
    var hitReport = new Report(out, List.of(Hits.PEER));
    hitReport.section("A hit");
    try (var server =
        new Server(
            Contender.peer("The server", serverProgram),
            new Machine(checkout, 0, 1, firstPort),
            Map.of())) {
      var protection = new Protection(server.port(), protectionReport, quick ? 0.05 : 1);
      for (Scenario scenario : EnumSet.copyOf(scenarios)) {
        switch (scenario) {
          case STAMPEDE -> protection.stampede();
          case EXPIRY -> protection.expiry();
          case RACE -> protection.race();
          case ABSENT -> protection.absent();
          case OUTAGE -> protection.outage();
          case HIT -> {
            server.call("FLUSHALL");
            new Hits(server.port(), hitReport, quick ? 0.1 : 1, hitKeys, hitPadding).run();
          }
        }
      }
    }
  }
}
