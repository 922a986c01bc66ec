package dev.larder.cache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/// A class of the tests, run in a JVM of its own so that it can be killed.
public final class Subprocess implements AutoCloseable {
  private final Process process;
  private final BufferedReader output;

  public Subprocess(Class<?> main, String... arguments) throws IOException {
    var command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    output = process.inputReader(UTF_8);
  }

  /// The lines that it prints, up to its death.
  public Iterator<String> lines() {
    return output.lines().iterator();
  }

  /// Kills it with no chance to tidy up, and leaves what it printed to be read.
  public void kill() {
    process.toHandle().destroyForcibly();
    Threads.unchecked(process::waitFor);
  }

  @Override
  public void close() throws IOException {
    kill();
    output.close();
  }
}
