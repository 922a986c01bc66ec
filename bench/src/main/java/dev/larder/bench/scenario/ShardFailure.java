package dev.larder.bench.scenario;

import static dev.larder.bench.harness.Waits.await;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.BenchFailure;
import dev.larder.bench.harness.Info;
import dev.larder.bench.harness.Machine;
import dev.larder.bench.harness.TempFolder;
import dev.larder.bench.report.Figure;
import dev.larder.bench.report.Unit;
import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Kills each primary of `larder local --shards 3` in turn, while a client writes to each shard.
/// Its nine processes share both cores.
final class ShardFailure {
  static final String ROWS = "A primary dies";

  private static final int SHARDS = 3;
  private static final int DOWN_AFTER_MILLIS = 2000;
  private static final Duration STEADY = Duration.ofSeconds(1);
  private static final Duration BETWEEN_WRITES = Duration.ofMillis(2);

  private final Bench bench;
  private final int firstPort;
  private final List<Writer> victims = new ArrayList<>();
  private final List<Writer> bystanders = new ArrayList<>();

  ShardFailure(Bench bench) {
    this.bench = bench;
    firstPort = Machine.firstLastingPort(bench.machine().firstPort());
  }

  void run() {
    try (var folder = TempFolder.create()) {
      Process local = start(folder.path());
      try {
        if (local.inputReader().lines().noneMatch(line -> line.startsWith("Ready"))) {
          throw new BenchFailure("larder local did not start");
        }
        IntStream.range(0, SHARDS).forEach(this::killPrimary);
      } finally {
        List<ProcessHandle> children = local.descendants().toList();
        local.destroyForcibly().onExit().join();
        children.forEach(ProcessHandle::destroyForcibly);
        children.forEach(child -> child.onExit().join());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    report();
  }

  private Process start(Path folder) throws IOException {
    var command = new ArrayList<>(List.of("taskset", "-c", bench.machine().bothCores()));
    command.addAll(List.of(bench.larder().program().toString(), "local", "--dir", "" + folder));
    command.addAll(List.of("--shards", "" + SHARDS, "--replicas", "1", "--port", "" + firstPort));
    command.addAll(List.of("--down-after-milliseconds", "" + DOWN_AFTER_MILLIS));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }

  private void killPrimary(int victim) {
    List<Writer> writers =
        IntStream.range(0, SHARDS)
            .mapToObj(
                shard -> new Writer(primaryOf(shard, victim), replicaOf((shard + 1) % SHARDS)))
            .toList();
    List<Thread> threads = writers.stream().map(Thread.ofPlatform().daemon()::start).toList();
    Machine.sleep(STEADY);
    int port = primaryOf(victim, victim);
    processAt(port).destroyForcibly();
    await("the slots to be back", () -> writers.get(victim).writtenTo != port);
    Machine.sleep(STEADY);
    writers.forEach(writer -> writer.done = true);
    await("the clients to end", () -> threads.stream().noneMatch(Thread::isAlive));
    writers.forEach(
        writer -> (writer.equals(writers.get(victim)) ? victims : bystanders).add(writer));
  }

  /// Those of the shards before the victim have been replaced.
  private int primaryOf(int shard, int victim) {
    return shard < victim ? replicaOf(shard) : firstPort + 2 * shard;
  }

  private int replicaOf(int shard) {
    return firstPort + 2 * shard + 1;
  }

  private static ProcessHandle processAt(int port) {
    try (var client = new RespClient(port)) {
      var info = new Info(client.call("INFO", "server"));
      long pid = Long.parseLong(info.field("process_id").orElseThrow());
      return ProcessHandle.current()
          .descendants()
          .filter(child -> child.pid() == pid)
          .findAny()
          .orElseThrow();
    }
  }

  private void report() {
    long writes = bystanders.stream().mapToLong(writer -> writer.writes).sum();
    long failures = bystanders.stream().mapToLong(writer -> writer.failures).sum();
    String worst = "the worst of " + SHARDS;
    List.of(
            Figure.alone(
                    ROWS + ": from down-after to a write in its slots",
                    Unit.MILLISECONDS,
                    1000,
                    longestGapMillis(victims) - DOWN_AFTER_MILLIS)
                .withRemark(worst),
            Figure.alone(
                    ROWS + ": failed writes to the other shards", Unit.KEYS, 0, (double) failures)
                .withRemark("of " + (writes + failures)),
            Figure.shown(
                    ROWS + ": the longest pause of the other shards",
                    Unit.MILLISECONDS,
                    longestGapMillis(bystanders))
                .withRemark(worst))
        .forEach(bench.report()::add);
  }

  private static double longestGapMillis(List<Writer> writers) {
    return writers.stream().mapToLong(writer -> writer.longestGapNanos).max().orElseThrow() / 1e6;
  }

  /// Writes to one key. After a failure it asks a node of another shard where the key is, as a
  /// cluster's client does. Its figures are read once its thread has ended.
  private static final class Writer implements Runnable {
    private final int guide;
    private final String key;
    private long writtenAt;
    volatile int writtenTo;
    volatile boolean done;
    long writes;
    long failures;
    long longestGapNanos;

    Writer(int primary, int guide) {
      this.guide = guide;
      writtenTo = primary;
      try (var client = new RespClient(primary)) {
        key =
            IntStream.range(0, 1000)
                .mapToObj(n -> "key:" + n)
                .filter(any -> !client.call("INCR", any).isError())
                .findFirst()
                .orElseThrow(() -> new BenchFailure("Port " + primary + " takes no write"));
      }
    }

    @Override
    public void run() {
      writtenAt = System.nanoTime();
      for (int port = writtenTo; !done; Machine.sleep(BETWEEN_WRITES)) {
        port = writeWhileItWorks(port);
      }
      longestGapNanos = Math.max(longestGapNanos, System.nanoTime() - writtenAt);
    }

    /// Returns the port to try next.
    private int writeWhileItWorks(int port) {
      try (var client = new RespClient(port)) {
        for (; !done; Machine.sleep(BETWEEN_WRITES)) {
          Reply reply = client.call("INCR", key);
          if (reply.isError()) {
            failures++;
            String error = reply.asText();
            return error.startsWith("MOVED")
                ? Integer.parseInt(error.replaceFirst(".*:", ""))
                : guide;
          }
          long now = System.nanoTime();
          longestGapNanos = Math.max(longestGapNanos, now - writtenAt);
          writtenAt = now;
          writtenTo = port;
          writes++;
        }
      } catch (UncheckedIOException e) {
        failures++;
      }
      return guide;
    }
  }
}
