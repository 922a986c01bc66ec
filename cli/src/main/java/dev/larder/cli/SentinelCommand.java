package dev.larder.cli;

import dev.larder.sentinel.Sentinel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/// `larder sentinel`.
@Command(
    name = "sentinel",
    customSynopsis = "larder sentinel sentinel.conf [--name value ...]",
    description = "Runs a sentinel, which replaces a primary that fails. See docs/failover.md.")
final class SentinelCommand implements Callable<Integer> {
  @Mixin HelpOption help = new HelpOption();

  @Parameters(
      paramLabel = "settings",
      arity = "1..*",
      description =
          "A file in the format of Redis's sentinel.conf, then any of its settings as options.")
  List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    // Ratis logs a stack trace for each call to a member that is down.
    if (System.getProperty("java.util.logging.config.file") == null) {
      Logger.getLogger("").setLevel(Level.OFF);
    }
    return new ServerProcess(List.of("sentinel"), arguments, Sentinel::configure).run();
  }
}
