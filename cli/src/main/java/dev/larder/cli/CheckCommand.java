package dev.larder.cli;

import dev.larder.server.snapshot.SnapshotCheck;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// `larder check`.
@Command(name = "check", description = "Says what a snapshot holds, or where it is damaged.")
final class CheckCommand implements Callable<Integer> {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Prints this help.")
  boolean help;

  @Parameters(paramLabel = "FILE", description = "An RDB file. It is only read.")
  Path file = Path.of("");

  @Override
  public Integer call() {
    try {
      System.out.print(SnapshotCheck.run(file));
      return 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
