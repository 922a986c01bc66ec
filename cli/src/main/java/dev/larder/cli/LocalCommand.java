package dev.larder.cli;

import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.server.cluster.map.Report;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

/// `larder local`.
@Command(
    name = "local",
    description =
        "Runs a primary and its replicas, or a cluster, under three sentinels on this machine.",
    footer =
        "%nAny other --name value is a setting for every server, such as --min-replicas-to-ack 1.")
final class LocalCommand implements Callable<Integer> {
  private static final Duration START_LIMIT = Duration.ofMinutes(5);

  @Mixin HelpOption help = new HelpOption();

  @Option(
      names = "--replicas",
      paramLabel = "N",
      description = "How many replicas; ${DEFAULT-VALUE} by default.")
  int replicas = 1;

  @Option(
      names = "--shards",
      paramLabel = "N",
      description = "Runs a cluster of so many primaries, each with its replicas.")
  int shards;

  @Option(
      names = "--port",
      description =
          "The first server's; ${DEFAULT-VALUE} by default. The other servers follow it, and then"
              + " the sentinels.")
  int port = 7000;

  @Option(
      names = "--dir",
      description = "The folder for their files and logs; ${DEFAULT-VALUE} by default.")
  Path dir = Path.of("larder-local");

  @Option(
      names = "--name",
      description = "What clients ask the sentinels for; ${DEFAULT-VALUE} by default.")
  String name = "mymaster";

  @Option(
      names = "--down-after-milliseconds",
      paramLabel = "MS",
      description = "How long a primary may be silent; ${DEFAULT-VALUE} by default.")
  int downAfterMillis = 2000;

  @Unmatched List<String> settings = new ArrayList<>();

  private final List<Child> servers = new ArrayList<>();
  private final List<Child> sentinels = new ArrayList<>();
  private final CompletableFuture<String> stopped = new CompletableFuture<>();

  @Override
  public Integer call() throws InterruptedException {
    var layout = new LocalLayout(dir, port, shards, replicas, name, downAfterMillis, settings);
    try {
      layout.requireFreePorts();
      layout.claimFolder();
      Signals.onTermination(stopped::complete);
      start(layout);
      if (awaitReady(layout)) {
        describe(layout);
        stopped.join();
      }
      return 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    } finally {
      // The sentinels go first, or they would replace the primary.
      stop(sentinels);
      stop(servers);
    }
  }

  private void start(LocalLayout layout) throws IOException {
    for (int own : layout.serverPorts()) {
      List<String> command = Daemon.command(List.of(), layout.prepareServer(own));
      servers.add(Child.start(own, layout.folderOf(own), command));
    }
    for (int own : layout.sentinelPorts()) {
      List<String> command =
          Daemon.command(List.of("-XX:TieredStopAtLevel=1"), layout.prepareSentinel(own));
      sentinels.add(Child.start(own, layout.folderOf(own), command));
    }
  }

  /// Tells whether the group can survive its primary, or was stopped first.
  private boolean awaitReady(LocalLayout layout) throws IOException, InterruptedException {
    long startedAt = System.nanoTime();
    while (!stopped.isDone()) {
      for (Child child : Stream.concat(servers.stream(), sentinels.stream()).toList()) {
        child.requireAlive();
      }
      if (sentinels.stream().flatMap(it -> primariesAsSeenBy(it, layout)).allMatch(this::isSound)
          && (shards == 0 || formCluster(layout))) {
        return true;
      }
      if (System.nanoTime() - startedAt > START_LIMIT.toNanos()) {
        throw new IOException("The group has not formed. See the logs in " + dir);
      }
      Thread.sleep(100);
    }
    return false;
  }

  private boolean isSound(Map<String, String> primary) {
    return "master".equals(primary.get("flags"))
        && Integer.toString(replicas).equals(primary.get("num-promotable"));
  }

  /// Tells whether every node serves. Shards that the cluster has already stay as they are.
  private boolean formCluster(LocalLayout layout) {
    String[] request =
        Stream.concat(Stream.of("SENTINEL", "CLUSTER-ADD"), layout.names().stream())
            .toArray(String[]::new);
    return sentinels.getFirst().ask(request).isPresent()
        && servers.stream().allMatch(server -> isServing(server, layout.password()));
  }

  private boolean isServing(Child server, String password) {
    try (var client = new RespClient(server.port())) {
      if (!password.isEmpty()) {
        client.call("AUTH", password);
      }
      return Report.isServing(client.call("CLUSTER", "INFO").asText(), servers.size());
    } catch (UncheckedIOException notListening) {
      return false;
    }
  }

  private static Stream<Map<String, String>> primariesAsSeenBy(Child sentinel, LocalLayout layout) {
    return layout.names().stream()
        .map(
            each -> sentinel.ask("SENTINEL", "MASTER", each).map(Reply::asFields).orElse(Map.of()));
  }

  private void describe(LocalLayout layout) {
    List<String> primaries =
        primariesAsSeenBy(sentinels.getFirst(), layout)
            .map(fields -> fields.getOrDefault("port", ""))
            .toList();
    servers.forEach(
        server -> describe(primaries.contains("" + server.port()) ? "primary" : "replica", server));
    sentinels.forEach(sentinel -> describe("sentinel", sentinel));
    System.out.println(
        shards == 0
            ? "Ready: redis-sentinel://" + layout.sentinelAddresses(",") + "#" + name
            : "Ready: redis-cli -c -p " + port);
  }

  private static void describe(String role, Child child) {
    System.out.printf(
        Locale.ROOT,
        "%-8s  %s:%d  pid %d  %s%n",
        role,
        LocalLayout.HOST,
        child.port(),
        child.process().pid(),
        child.folder());
  }

  private static void stop(List<Child> children) throws InterruptedException {
    children.forEach(child -> child.process().destroy());
    for (Child child : children) {
      child.awaitStop();
    }
  }
}
