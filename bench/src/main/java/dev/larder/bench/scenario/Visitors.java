package dev.larder.bench.scenario;

import dev.larder.bench.harness.Machine;
import dev.larder.resp.RespClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/// Clients that connect, leave some state on the server, and go without tidying up.
final class Visitors implements AutoCloseable {
  private static final Duration STAY = Duration.ofMillis(10);

  /// Each starts with a request that gets a reply.
  private static final List<String> VISITS =
      List.of(
          "SUBSCRIBE news\r\nPSUBSCRIBE n*\r\n",
          "HELLO 3\r\nCLIENT TRACKING ON\r\nHLEN shelf:1\r\nZCARD board\r\n",
          "HELLO 3\r\nCLIENT TRACKING ON BCAST PREFIX count:\r\n",
          "PING\r\nBLPOP nothing 0\r\n",
          "PING\r\nXREAD BLOCK 0 STREAMS silence $\r\n",
          "WATCH board queue\r\nMULTI\r\nINCR never\r\n",
          "PING\r\nLRANGE queue 0 999\r\n",
          "PING\r\n*3\r\n$3\r\nSET\r\n$4\r\nhalf\r\n$100000\r\nof a request");

  private final CompletableFuture<Void> visiting;
  private volatile boolean closed;

  Visitors(int port) {
    visiting = CompletableFuture.runAsync(() -> visit(port), Thread.ofPlatform()::start);
  }

  /// Stops them, and throws if one could not be served.
  @Override
  public void close() {
    closed = true;
    visiting.join();
  }

  private void visit(int port) {
    for (int visit = 0; !closed; visit++) {
      try (var client = new RespClient(port)) {
        client.sendRaw(VISITS.get(visit % VISITS.size()));
        client.receive();
        Machine.sleep(STAY);
      }
    }
  }
}
