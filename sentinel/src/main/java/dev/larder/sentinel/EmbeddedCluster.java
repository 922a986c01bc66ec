package dev.larder.sentinel;

import static java.util.Objects.requireNonNull;

import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.server.LarderServer;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.config.Arguments;
import dev.larder.server.config.ConfigFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A small cluster inside this JVM, on free ports of loopback, for tests. It has one sentinel.
///
/// ```java
/// try (var cluster = EmbeddedCluster.start(3, 0, folder)) {
///   connect("redis://127.0.0.1:" + cluster.port());
/// }
/// ```
public final class EmbeddedCluster implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static final long POLL_NANOS = 20_000_000;

  private final List<LarderServer> servers = new ArrayList<>();
  private @Nullable LarderServer sentinel;

  private EmbeddedCluster() {}

  /// Returns once every node serves.
  ///
  /// @param replicas of each shard
  /// @param folder an empty one, for the sentinel's state. The servers keep no files.
  public static EmbeddedCluster start(int shards, int replicas, Path folder) {
    return start(shards, replicas, folder, _ -> {});
  }

  /// The same, with `settings` applied to each server.
  public static EmbeddedCluster start(
      int shards, int replicas, Path folder, Consumer<LarderServer.Builder> settings) {
    if (shards < 1 || replicas < 0) {
      throw new IllegalArgumentException(
          "A cluster needs a shard, and replicas cannot be negative");
    }
    var cluster = new EmbeddedCluster();
    try {
      cluster.form(shards, replicas, folder, settings);
      return cluster;
    } catch (RuntimeException | Error e) {
      cluster.close();
      throw e;
    }
  }

  /// The first server's port, from which a client finds the others.
  public int port() {
    return servers.getFirst().port();
  }

  /// Shard by shard, each first primary before its replicas. Closing one makes it fail.
  public List<LarderServer> servers() {
    return List.copyOf(servers);
  }

  /// Its shards are named `shard-1` and so on.
  public LarderServer sentinel() {
    return requireNonNull(sentinel);
  }

  @Override
  public void close() {
    if (sentinel != null) {
      sentinel.close();
    }
    servers.reversed().forEach(LarderServer::close);
  }

  private void form(
      int shards, int replicas, Path folder, Consumer<LarderServer.Builder> settings) {
    List<String> names = IntStream.rangeClosed(1, shards).mapToObj(n -> "shard-" + n).toList();
    var lines = new StringBuilder();
    for (String name : names) {
      int primary = startServer(settings);
      for (int n = 0; n < replicas; n++) {
        startServer(settings.andThen(builder -> builder.replicaOf(HOST, primary)));
      }
      lines.append(
          "sentinel monitor %s %s %s 1\nsentinel down-after-milliseconds %1$s 2000\n"
              .formatted(name, HOST, primary));
    }
    LarderServer started = startSentinel(folder, lines.toString());
    sentinel = started;
    for (String name : names) {
      await(
          started,
          "SENTINEL MASTER " + name,
          reply -> reply.asFields().getOrDefault("num-promotable", "").equals("" + replicas));
    }
    await(started, "SENTINEL CLUSTER-ADD " + String.join(" ", names), _ -> true);
    servers.forEach(
        server ->
            await(
                server, "CLUSTER INFO", reply -> Report.isServing(reply.asText(), servers.size())));
  }

  private int startServer(Consumer<LarderServer.Builder> settings) {
    var builder =
        LarderServer.builder()
            .port(0)
            .set("cluster-enabled", "yes")
            .set("io-threads", "1")
            .set("shutdown-timeout", "0");
    settings.accept(builder);
    servers.add(builder.start());
    return servers.getLast().port();
  }

  /// A sentinel must know its ports before it listens.
  private static LarderServer startSentinel(Path folder, String lines) {
    String text;
    try (var port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var raft = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      text =
          "bind %s\nport %s\nloglevel warning\nsentinel peers %1$s:%2$s@%3$s\n"
                  .formatted(HOST, port.getLocalPort(), raft.getLocalPort())
              + lines;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    var arguments =
        new Arguments(
            Optional.empty(), new ConfigFile().read("EmbeddedCluster", text).directives());
    return Sentinel.configure(LarderServer.builder().dir(folder), arguments).start();
  }

  private static void await(LarderServer server, String request, Predicate<Reply> wanted) {
    long startedAt = System.nanoTime();
    try (var client = new RespClient(server.port())) {
      for (Reply reply = client.run(request);
          reply.isError() || !wanted.test(reply);
          reply = client.run(request)) {
        if (System.nanoTime() - startedAt > START_LIMIT.toNanos()
            || Thread.currentThread().isInterrupted()) {
          throw new IllegalStateException(
              "The cluster has not formed. " + request + " gives " + reply);
        }
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
  }
}
