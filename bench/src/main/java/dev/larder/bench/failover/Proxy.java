package dev.larder.bench.failover;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/// Stands before the nodes' ports, at a second loopback address, and holds back what crosses a
/// partition until that ends, as TCP would.
final class Proxy implements AutoCloseable {
  static final String HOST = "127.0.0.2";
  private static final Pattern MEMBER = Pattern.compile(Pattern.quote(HOST) + ":(\\d+)");

  private final Supplier<List<Node>> nodes;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

  Proxy(Supplier<List<Node>> nodes) {
    this.nodes = nodes;
  }

  void forward(int port, Node target) throws IOException {
    var listener = new ServerSocket(port, 0, InetAddress.ofLiteral(HOST));
    background(
        () -> {
          try (listener) {
            while (true) {
              background(new Relay(listener.accept(), target)::run);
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

  /// One connection. Its source shows in its address or, for Raft, in its first request, which
  /// names the sender before any other member but the target.
  private final class Relay {
    private final Socket accepted;
    private final Node target;
    private volatile Optional<Node> source;

    Relay(Socket accepted, Node target) {
      this.accepted = accepted;
      this.target = target;
      String from = accepted.getInetAddress().getHostAddress();
      source =
          nodes.get().stream()
              .filter(node -> Node.sourceAddress(node.port()).equals(from))
              .findAny();
    }

    void run() throws IOException, InterruptedException {
      try (accepted) {
        awaitPath();
        try (var onward = new Socket(InetAddress.getLoopbackAddress(), accepted.getLocalPort())) {
          background(() -> copy(onward, accepted));
          copy(accepted, onward);
        }
      }
    }

    private void copy(Socket from, Socket to) throws IOException, InterruptedException {
      try (to) {
        to.setTcpNoDelay(true);
        var buffer = new byte[16 << 10];
        for (int length = 0; length >= 0; ) {
          to.getOutputStream().write(buffer, 0, length);
          length = from.getInputStream().read(buffer);
          if (source.isEmpty() && length > 0) {
            source = senderIn(new String(buffer, 0, length, ISO_8859_1));
          }
          awaitPath();
        }
      }
    }

    private Optional<Node> senderIn(String bytes) {
      return MEMBER
          .matcher(bytes)
          .results()
          .flatMap(
              id -> nodes.get().stream().filter(node -> id.group(1).startsWith("" + node.port())))
          .filter(node -> !node.equals(target))
          .findFirst();
    }

    private void awaitPath() throws InterruptedException {
      while (source.filter(node -> node.side != target.side).isPresent()) {
        Thread.sleep(20);
      }
    }
  }
}
