package dev.larder.bench.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;

/// Where things run.
///
/// @param firstPort where the search for a free port starts; 0 leaves the choice to the system
public record Machine(Path checkout, int serverCore, int loadCore, int firstPort) {
  /// Below the ports that the system hands to outgoing connections, one of which could take the
  /// port of a node that is down.
  private static final int USUAL_FIRST_LASTING_PORT = 21_000;

  /// The checkout whose `larder-bench` started this process.
  public static Path ownCheckout() {
    return Path.of(System.getProperty("larder.checkout", "")).toAbsolutePath();
  }

  /// A program of Redis's or Valkey's, which `scripts/peers` installs if need be.
  public static Path peerProgram(Path checkout, String name) {
    return Path.of(Programs.run(checkout.resolve("scripts/peers").toString()), "bin", name);
  }

  /// Where the ports start of nodes that must find theirs free again after a restart.
  ///
  /// @param wanted by the user, or 0
  public static int firstLastingPort(int wanted) {
    return wanted == 0 ? USUAL_FIRST_LASTING_PORT : wanted;
  }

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
  int freePort(int taken) {
    int port = freePortFrom(firstPort);
    while (port == taken) {
      port = freePortFrom(firstPort == 0 ? 0 : taken + 1);
    }
    return port;
  }

  /// The first port from `first` on that is free, or any for 0.
  public static int freePortFrom(int first) {
    for (int port = first; ; port++) {
      try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException e) {
        if (port == 0) {
          throw new UncheckedIOException(e);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
