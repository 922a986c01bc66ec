package dev.larder.cli;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// `daemonize yes`. A JVM cannot fork, so it starts a second one, and relays that one's output
/// until it is ready or has failed.
final class Daemon {
  private static final String MARK = "LARDER_IS_DAEMON";

  /// The daemon's last byte of output.
  private static final int READY = 0;

  private Daemon() {}

  static boolean isThisProcess() {
    return System.getenv(MARK) != null;
  }

  /// Returns 0 once the daemon is ready, or else its exit status.
  static int spawn(List<String> arguments, byte[] standardInput)
      throws IOException, InterruptedException {
    var builder = new ProcessBuilder(command(List.of(), arguments)).redirectErrorStream(true);
    builder.environment().put(MARK, "1");
    Process daemon = builder.start();
    try (OutputStream input = daemon.getOutputStream()) {
      input.write(standardInput);
    }
    InputStream output = daemon.getInputStream();
    int next;
    while ((next = output.read()) > READY) {
      System.err.write(next);
    }
    return next == READY ? 0 : daemon.waitFor();
  }

  /// What runs `larder` in another JVM like this one.
  static List<String> command(List<String> jvmOptions, List<String> arguments) {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(jvmOptions);
    String classPath = System.getProperty("java.class.path");
    // The plain jar has options in its manifest.
    command.addAll(
        classPath.contains(File.pathSeparator)
            ? List.of("-cp", classPath, Main.class.getName())
            : List.of("-jar", classPath));
    command.addAll(arguments);
    return command;
  }

  /// Leaves the terminal's session, so that no key pressed there reaches this process, and lets the
  /// first process return.
  @SuppressWarnings("restricted")
  static void detach() {
    Linker linker = Linker.nativeLinker();
    try {
      linker
          .downcallHandle(
              linker.defaultLookup().findOrThrow("setsid"), FunctionDescriptor.of(JAVA_INT))
          .invoke();
    } catch (Throwable e) {
      throw new IllegalStateException("Cannot leave the terminal's session", e);
    }
    System.out.write(READY);
    System.out.close();
    System.err.close();
  }
}
