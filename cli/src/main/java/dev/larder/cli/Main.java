package dev.larder.cli;

import dev.larder.server.LarderServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "larder", description = "Runs a Larder server.")
public final class Main implements Callable<Integer> {
  @Parameters(paramLabel = "--name value", description = "A setting, as in redis.conf.")
  private List<String> words = new ArrayList<>();

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Main()).setUnmatchedOptionsArePositionalParams(true).execute(args));
  }

  @Override
  public Integer call() {
    var builder = LarderServer.builder();
    for (int i = 0; i + 1 < words.size(); i += 2) {
      builder.set(words.get(i).substring(2), words.get(i + 1));
    }
    try (var server = builder.start()) {
      System.out.println("Ready to accept connections");
      return server.awaitClose() ? 0 : 1;
    }
  }
}
