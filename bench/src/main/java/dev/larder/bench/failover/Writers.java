package dev.larder.bench.failover;

import static java.util.Objects.requireNonNull;

import dev.larder.bench.harness.Info;
import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/// Clients that write to every server all the time, whatever its role, so that any server that
/// would acknowledge a write gets one.
public final class Writers implements AutoCloseable {
  private static final String KEY = "log";
  private static final int TIMEOUT_MILLIS = 60_000;

  private final Fleet fleet;
  private final History history = new History();
  private final AtomicLong ids = new AtomicLong();
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

  public Writers(Fleet fleet) {
    this.fleet = fleet;
    fleet.servers().forEach(server -> threads.execute(() -> keepWriting(server)));
  }

  public History history() {
    return history;
  }

  /// Waits for the acknowledgement of a write that is sent from now on.
  public void awaitWrite(String circumstances) {
    long now = System.nanoTime();
    fleet.await("a write " + circumstances, () -> history.hasWriteAfter(now));
  }

  /// Stops writing, waits until all servers hold the same writes, and counts those that are lost.
  public long countLost() {
    close();
    var agreed = new AtomicReference<List<Reply>>(List.of());
    fleet.await(
        "the replicas to converge",
        () -> {
          List<Optional<Reply>> logs =
              fleet.servers().stream()
                  .map(server -> server.ask("LRANGE", KEY, "0", "-1"))
                  .distinct()
                  .toList();
          logs.getFirst().map(Reply::asList).ifPresent(agreed::set);
          return logs.size() == 1 && logs.getFirst().isPresent();
        });
    return history.countMissingFrom(
        requireNonNull(agreed.get()).stream().map(Reply::asLong).collect(Collectors.toSet()));
  }

  @Override
  public void close() {
    threads.shutdownNow();
    threads.close();
  }

  private void keepWriting(Node server) {
    while (!Thread.currentThread().isInterrupted()) {
      try (RespClient client = server.connect(TIMEOUT_MILLIS)) {
        while (!Thread.currentThread().isInterrupted()) {
          pause(write(client) ? 5 : 20);
        }
      } catch (UncheckedIOException down) {
        pause(20);
      }
    }
  }

  private boolean write(RespClient client) {
    long id = ids.incrementAndGet();
    long sentAt = System.nanoTime();
    List<String> requests = List.of("MULTI", "RPUSH " + KEY + " " + id, "INFO replication", "EXEC");
    requests.forEach(request -> client.send(List.of(request.split(" ", -1))));
    Reply outcome = requests.stream().map(_ -> client.receive()).toList().getLast();
    if (outcome.elements() == null || outcome.asList().getFirst().isError()) {
      return false;
    }
    String reign = new Info(outcome.asList().getLast()).field("master_replid").orElseThrow();
    history.add(new History.Write(id, reign, sentAt, System.nanoTime()));
    return true;
  }

  private static void pause(long millis) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
  }
}
