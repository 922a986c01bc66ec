package dev.larder.bench.failover;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.io.File;
import java.nio.file.Files;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.nio.file.Path;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.stream.Stream;
import java.util.function.Supplier;
/// Stands before the nodes' ports, at a second loopback address, and holds back what crosses a
/// partition until that ends, as TCP would. It asks `/proc` which node a connection comes from.
final class Proxy implements AutoCloseable {
  static final String HOST = "127.0.0.2";
  private static final int LOCAL_ADDRESS = 1;
  private static final int REMOTE_ADDRESS = 2;
  private static final int INODE = 9;

  private final Supplier<List<Node>> nodes;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

  Proxy(Supplier<List<Node>> nodes) {
    this.nodes = nodes;
  }

  void forward(int port, Node target) throws IOException {
    var listener = new ServerSocket(port, 0, InetAddress.getByName(HOST));
    background(
        () -> {
          try (listener) {
            while (true) {
              Socket accepted = listener.accept();
              background(() -> relay(accepted, target));
            }
          }
        });
  }

  /// An interrupt closes the socket that a virtual thread waits on.
  @Override
  public void close() {
    threads.shutdownNow();
    threads.close();
  }

  private interface Job {
    void run() throws IOException, InterruptedException;
  }

  private void background(Job job) {
    // A job's failure is the end of a connection.
    var _ =
        threads.submit(
            () -> {
              job.run();
              return true;
            });
  }

  private void relay(Socket accepted, Node target) throws IOException, InterruptedException {
    try (accepted) {
      Node source = sourceOf(accepted).orElseThrow(() -> new IOException("Its process has gone"));
      awaitPath(source, target);
      try (var onward = new Socket(Fleet.DIRECT, accepted.getLocalPort())) {
        background(() -> copy(onward, accepted, source, target));
        copy(accepted, onward, source, target);
      }
    }
  }

  private static void copy(Socket from, Socket to, Node one, Node other) throws IOException, InterruptedException {
    try (to) {
      to.setTcpNoDelay(true);
      var buffer = new byte[16 << 10];
      for (int length = 0; length >= 0; ) {
        to.getOutputStream().write(buffer, 0, length);
        length = from.getInputStream().read(buffer);
        awaitPath(one, other);
      }
    }
  }

  private static void awaitPath(Node one, Node other) throws InterruptedException {
    while (one.side != other.side) {
      Thread.sleep(20);
    }
  }

  private Optional<Node> sourceOf(Socket accepted) throws IOException {
    String local = ":%04X".formatted(accepted.getPort());
    String remote = ":%04X".formatted(accepted.getLocalPort());
    for (Path table : List.of(Path.of("/proc/net/tcp6"), Path.of("/proc/net/tcp"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] columns = line.contains(local) ? line.strip().split(" +", -1) : new String[0];
        if (columns.length > INODE && columns[LOCAL_ADDRESS].endsWith(local) && columns[REMOTE_ADDRESS].endsWith(remote)) {
          Path socket = Path.of("socket:[" + columns[INODE] + "]");
          return nodes.get().stream().filter(node -> holds(node, socket)).findAny();
        }
      }
    }
    return Optional.empty();
  }

  private static boolean holds(Node node, Path socket) {
    File[] descriptors = new File("/proc/" + node.pid() + "/fd").listFiles();
    return descriptors != null && Stream.of(descriptors).anyMatch(link -> leadsTo(link.toPath(), socket));
  }

  private static boolean leadsTo(Path link, Path target) {
    try {
      return Files.readSymbolicLink(link).equals(target);
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }
}
