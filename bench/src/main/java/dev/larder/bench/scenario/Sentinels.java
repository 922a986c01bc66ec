package dev.larder.bench.scenario;

import static dev.larder.bench.harness.Waits.await;

import dev.larder.bench.harness.Bench;
import dev.larder.bench.harness.Info;
import dev.larder.bench.harness.Machine;
import dev.larder.bench.harness.Server;
import dev.larder.bench.harness.TempFolder;
import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Processes of `larder sentinel` that are a group, and keep a cluster.
final class Sentinels implements AutoCloseable {

  /// One of them.
  record Member(int port, Process process) {
    /// The reply, unless that is an error, or there is none.
    Optional<Reply> ask(String request) {
      try (var client = new RespClient(port)) {
        return Optional.of(client.run(request)).filter(reply -> !reply.isError());
      } catch (UncheckedIOException notListening) {
        return Optional.empty();
      }
    }

    boolean leads() {
      return ask("INFO").filter(info -> new Info(info).has("raft_role", "leader")).isPresent();
    }

    Duration cpuTime() {
      return process.info().totalCpuDuration().orElseThrow();
    }
  }

  private final TempFolder folder = TempFolder.create();
  private final List<Member> members = new ArrayList<>();
  private int shards;

  /// One that is a group by itself, on the load's core.
  Sentinels(Bench bench) {
    this(bench, 1, bench.machine().loadCore(), "");
  }

  /// @param lines more for each one's file
  Sentinels(Bench bench, int count, int core, String lines) {
    List<Integer> ports =
        Stream.generate(() -> Machine.freePortFrom(0)).distinct().limit(2L * count).toList();
    String peers =
        ports.subList(0, count).stream()
            .map(port -> "127.0.0.1:" + port + "@" + ports.get(count + ports.indexOf(port)))
            .collect(Collectors.joining(" "));
    try {
      for (int port : ports.subList(0, count)) {
        Path own = Files.createDirectory(folder.resolve("" + port));
        Files.writeString(
            own.resolve("sentinel.conf"),
            "bind 127.0.0.1\nport %s\nsentinel peers %s\n%s".formatted(port, peers, lines));
        String program = bench.larder().program().toString();
        Process process =
            new ProcessBuilder("taskset", "-c", "" + core, program, "sentinel", "sentinel.conf")
                .directory(own.toFile())
                .redirectErrorStream(true)
                .redirectOutput(own.resolve("log").toFile())
                .start();
        members.add(new Member(port, process));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void awaitServing(Server node, int nodes) {
    await(
        "the cluster",
        () -> {
          var info = new Info(node.call("CLUSTER", "INFO"));
          return info.has("cluster_state", "ok") && info.has("cluster_known_nodes", "" + nodes);
        });
  }

  List<Member> members() {
    return members;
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

  /// Repeats a subcommand of `SENTINEL` until it is taken.
  void order(String words) {
    await("SENTINEL " + words, () -> members.getFirst().ask("SENTINEL " + words).isPresent());
  }

  @Override
  public void close() {
    members.forEach(member -> member.process.destroyForcibly().onExit().join());
    folder.close();
  }
}
