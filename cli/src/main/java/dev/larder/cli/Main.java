package dev.larder.cli;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.info.Versions;
import dev.larder.server.config.Spelling;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// The entry point. With no subcommand it runs a server.
@Command(
    name = "larder",
    customSynopsis = {"larder [redis.conf] [--name value ...] [-]", "       larder COMMAND ..."},
    subcommands = {
      CheckCommand.class,
      DoctorCommand.class,
      SimulateCommand.class,
      SentinelCommand.class,
      ClusterCommand.class,
      LocalCommand.class,
      CompletionCommand.class
    },
    description = "Runs a Larder server, which speaks Redis's protocol.",
    footer = {
      "%nExamples:",
      "  larder --port 6380 --maxmemory 75%% --maxmemory-policy allkeys-lru",
      "  larder /etc/redis/redis.conf --daemonize no",
      "  larder demo    (in a checkout: what the Java library does for a database)",
      "%nEvery setting is in docs/configuration.md. LARDER_JAVA_OPTS adds JVM options."
    })
public final class Main implements Callable<Integer> {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Prints this help.")
  boolean help;

  @Option(
      names = {"-v", "--version"},
      versionHelp = true,
      description = "Prints the version.")
  boolean version;

  @Parameters(
      paramLabel = "settings",
      description =
          "A file in the format of redis.conf, then any of its settings as options, which override"
              + " it. A lone - also reads settings from standard input.")
  List<String> arguments = new ArrayList<>();

  public static void main(String[] args) throws Exception {
    // For its channels' ids Netty would look for a network card, and warn where there is none.
    System.setProperty("io.netty.machineId", "00:00:00:00:00:00");
    System.exit(run(args));
  }

  /// A plain start of a server does without picocli, which would take a third of its time.
  static int run(String... args) throws Exception {
    if (args.length > 0 && !args[0].matches("--(?!help|version).+|.*[./].*")) {
      return commandLine().execute(args);
    }
    try {
      return new ServerProcess(List.of(args)).run();
    } catch (RuntimeException e) {
      return report(e);
    }
  }

  /// From the first setting on, the words are Redis's to interpret: a password may be `-v`.
  static CommandLine commandLine() {
    var commandLine =
        new CommandLine(new Main())
            .setExpandAtFiles(false)
            .setExecutionExceptionHandler((failure, _, _) -> report(failure));
    takeSettings(commandLine);
    CommandLine sentinel = commandLine.getSubcommands().get("sentinel");
    takeSettings(requireNonNull(sentinel));
    commandLine.getCommandSpec().version("Larder " + Versions.LARDER);
    return commandLine;
  }

  /// Not through the command's setters, which would do the same to every subcommand.
  private static void takeSettings(CommandLine command) {
    command
        .getCommandSpec()
        .parser()
        .unmatchedOptionsArePositionalParams(true)
        .stopAtPositional(true);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    String first = arguments.isEmpty() ? "-" : arguments.getFirst();
    if (!first.startsWith("-") && Files.notExists(Path.of(first))) {
      String guess = Spelling.suggest(first, commandLine().getSubcommands().keySet());
      throw new IllegalArgumentException(
          "'%s' is neither a command nor a file. %s"
              .formatted(
                  first,
                  guess.isEmpty() ? "A server needs no command: see larder --help." : guess));
    }
    return new ServerProcess(arguments).run();
  }

  /// These exceptions carry a message for the user. Any other is a bug, and shows its stack.
  private static int report(Exception failure) throws Exception {
    if (!(failure instanceof IllegalArgumentException || failure instanceof UncheckedIOException)) {
      throw failure;
    }
    System.err.println("larder: " + failure.getMessage());
    return 1;
  }
}
