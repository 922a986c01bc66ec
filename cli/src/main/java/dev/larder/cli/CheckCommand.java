package dev.larder.cli;

import dev.larder.server.aof.LogCheck;
import dev.larder.server.snapshot.SnapshotCheck;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/// `larder check`.
@Command(
    name = "check",
    description = "Says what a snapshot or a log holds, or where it is damaged.")
final class CheckCommand implements Callable<Integer> {
  @Mixin HelpOption help = new HelpOption();

  @Parameters(
      paramLabel = "FILE",
      description = "An RDB file, or a log's folder, manifest or file. It is only read.")
  Path file = Path.of("");

  @Override
  public Integer call() {
    try {
      System.out.print(LogCheck.isLog(file) ? LogCheck.run(file) : SnapshotCheck.run(file));
      return 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
