package dev.larder.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/// Runs other programs to their end.
public final class Programs {
  private Programs() {}

  /// What a program prints. Its complaints go to our standard error, and a failure is fatal.
  public static byte[] output(List<String> command) {
    try {
      Process process =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      byte[] output = process.getInputStream().readAllBytes();
      int status = process.onExit().join().exitValue();
      if (status != 0) {
        throw new BenchFailure("Exit status " + status + " from " + String.join(" ", command));
      }
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Sends a signal, by a name such as `STOP`.
  public static void signal(Process process, String name) {
    run("sh", "-c", "kill -" + name + " " + process.pid());
  }

  /// A frozen server would outlive Ctrl-C.
  public static void killChildrenAtExit() {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () ->
                    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
  }

  public static String run(String... command) {
    return new String(output(List.of(command)), UTF_8).strip();
  }
}
