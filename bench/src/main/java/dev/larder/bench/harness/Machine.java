package dev.larder.bench.harness;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;

/// Where things run.
///
/// @param firstPort where the search for a free port starts; 0 leaves the choice to the system
public record Machine(Path checkout, int serverCore, int loadCore, int firstPort) {
  /// Moves this process, and so every load that it starts, off the server's core.
  public void moveToLoadCore() {
    Programs.run("taskset", "-apc", "" + loadCore, "" + ProcessHandle.current().pid());
  }

  /// As `taskset` takes them.
  public String bothCores() {
    return serverCore + "," + loadCore;
  }

  public static void sleep(Duration time) {
    try {
      Thread.sleep(time);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BenchFailure("Interrupted");
    }
  }

  /// One other than `taken`, on which nothing may listen yet.
  int freePort(int taken) throws IOException {
    int port = freePortFrom(firstPort);
    while (port == taken) {
      port = freePortFrom(firstPort == 0 ? 0 : taken + 1);
    }
    return port;
  }

  /// The first port from `first` on that is free, or any for 0.
  public static int freePortFrom(int first) throws IOException {
    for (int port = first; ; port++) {
      try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException e) {
        if (port == 0) {
          throw e;
        }
      }
    }
  }
}
