package dev.larder.cache.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/// Ports and folders for the servers of tests.
final class Scratch {
  /// Below the ports that the system hands out, so none is taken while a test has a server down.
  private static final int FIRST_PORT = 20_000;

  private static final int PORTS = 10_000;
  private static final AtomicInteger NEXT = new AtomicInteger(new Random().nextInt(PORTS));

  private Scratch() {}

  static int port() {
    for (int tried = 0; tried < PORTS; tried++) {
      try (var socket =
          new ServerSocket(
              FIRST_PORT + NEXT.getAndIncrement() % PORTS, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (IOException taken) {
        // Try the next.
      }
    }
    throw new IllegalStateException("No port is free");
  }

  static Path folder() {
    return Threads.unchecked(() -> Files.createTempDirectory("larder-test"));
  }

  static Path write(Path file, String text) {
    return Threads.unchecked(() -> Files.writeString(file, text));
  }

  static void delete(Path folder) {
    try (Stream<Path> paths = Files.walk(folder)) {
      paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
