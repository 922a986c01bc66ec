package dev.larder.bench.scenario;

import dev.larder.bench.harness.BenchFailure;
import dev.larder.bench.harness.Contender;
import dev.larder.bench.harness.Programs;
import dev.larder.bench.harness.Server;
import dev.larder.resp.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/// A process of `larder sentinel` that is a group by itself, and keeps a cluster.
final class LoneSentinel implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  private final int port = freePort();
  private final Path folder;
  private final Process process;
  private int shards;

  LoneSentinel(Contender larder) {
    try {
      folder = Files.createTempDirectory("larder-bench");
      Path file =
          Files.writeString(
              folder.resolve("sentinel.conf"),
              "bind 127.0.0.1\nport %s\nsentinel peers 127.0.0.1:%1$s@%2$s\n"
                  .formatted(port, freePort()));
      process =
          new ProcessBuilder(larder.program().toString(), "sentinel", file.toString())
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static int freePort() {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void await(String what, BooleanSupplier condition) {
    for (long startedAt = System.nanoTime();
        !condition.getAsBoolean();
        LockSupport.parkNanos(10_000_000)) {
      if (System.nanoTime() - startedAt > LIMIT.toNanos()) {
        throw new BenchFailure("Gave up waiting for " + what);
      }
    }
  }

  static void awaitServing(Server node, int nodes) {
    await(
        "the cluster",
        () ->
            node.call("CLUSTER", "INFO")
                .asText()
                .matches("(?s).*state:ok.*known_nodes:" + nodes + "\r.*"));
  }

  /// The first shard gets every slot.
  void add(String name, Server node) {
    order("MONITOR " + name + " 127.0.0.1 " + node.port() + " 1");
    order("CLUSTER-ADD " + name);
    awaitServing(node, ++shards);
  }

  /// Begins to move a shard's slots to the others.
  void empty(String name) {
    order("CLUSTER-BALANCE " + name);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Programs.run("rm", "-r", folder.toString());
  }

  private void order(String words) {
    await(
        "SENTINEL " + words,
        () -> {
          try (var client = new RespClient(port)) {
            return !client.run("SENTINEL " + words).isError();
          } catch (UncheckedIOException notListening) {
            return false;
          }
        });
  }
}
