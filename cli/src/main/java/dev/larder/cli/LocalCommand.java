package dev.larder.cli;

import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.resp.Words;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.config.Arguments;
import dev.larder.server.config.ByteText;
import dev.larder.server.config.FileErrors;
import dev.larder.server.config.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

/// `larder local`.
@Command(
    name = "local",
    description =
        "Runs a primary, its replicas and three sentinels on this machine, until it is stopped.",
    footer =
        "%nAny other --name value is a setting for every server, such as --min-replicas-to-ack 1.")
final class LocalCommand implements Callable<Integer> {
  private static final String HOST = "127.0.0.1";
  private static final int SENTINELS = 3;
  private static final int LAST_PORT = 55_535;
  private static final Duration START_LIMIT = Duration.ofMinutes(5);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Prints this help.")
  boolean help;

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
    if (replicas < 0
        || shards < 0
        || port < 1
        || port + Math.max(1, shards) * (replicas + 1L) + SENTINELS - 1 > LAST_PORT) {
      throw new IllegalArgumentException(
          "--shards and --replicas cannot be negative, and all ports must be from 1 to "
              + LAST_PORT);
    }
    Signals.onTermination(stopped::complete);
    try {
      claimFolder();
      start();
      if (awaitReady()) {
        describe();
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

  /// The files in a folder hold each server's role and each sentinel's peers.
  private void claimFolder() throws IOException {
    String layout =
        "--replicas "
            + replicas
            + " --port "
            + port
            + (shards == 0 ? " --name " + name : " --shards " + shards);
    Path file = dir.resolve("layout");
    try {
      Files.createDirectories(dir);
      if (!Files.exists(file)) {
        Files.writeString(file, layout + "\n");
      }
    } catch (IOException e) {
      throw new IOException("Cannot use the folder " + dir + ": " + FileErrors.reason(e), e);
    }
    String before = Files.readString(file).strip();
    if (!before.equals(layout)) {
      throw new IOException(
          dir + " holds a group that was made with " + before + ". Give those, or another --dir");
    }
  }

  private void start() throws IOException {
    for (int own = port; own < port + serverCount(); own++) {
      int primary = own - (own - port) % (replicas + 1);
      Path file = folderOf(own).resolve("redis.conf");
      if (!Files.exists(file)) {
        TextFiles.replace(
            file,
            common(own)
                + (shards == 0 ? "" : "cluster-enabled yes\n")
                + (own == primary ? "" : "replicaof " + HOST + " " + primary + "\n"));
      }
      var arguments = new ArrayList<>(List.of(file.toString(), "--dir", folderOf(own).toString()));
      arguments.addAll(
          password().isEmpty() ? List.of() : List.of("--masterauth", ByteText.decode(password())));
      arguments.addAll(settings);
      servers.add(Child.start(own, folderOf(own), Daemon.command(List.of(), arguments)));
    }
    for (int own : sentinelPorts().toArray()) {
      Path file = folderOf(own).resolve("sentinel.conf");
      TextFiles.replace(file, common(own) + sentinelLines());
      List<String> arguments =
          List.of("sentinel", file.toString(), "--dir", folderOf(own).toString());
      sentinels.add(
          Child.start(
              own, folderOf(own), Daemon.command(List.of("-XX:TieredStopAtLevel=1"), arguments)));
    }
  }

  private String common(int own) {
    return "bind "
        + HOST
        + "\nport "
        + own
        + "\ndir "
        + Words.quote(ByteText.encode(dir.toAbsolutePath().resolve("" + own).toString()))
        + "\n";
  }

  private int serverCount() {
    return names().size() * (replicas + 1);
  }

  /// Those under which the sentinels watch the primaries.
  private List<String> names() {
    return shards == 0
        ? List.of(ByteText.encode(name))
        : IntStream.rangeClosed(1, shards).mapToObj(n -> "shard-" + n).toList();
  }

  private String sentinelLines() {
    return IntStream.range(0, names().size())
        .mapToObj(n -> monitorLines(Words.quote(names().get(n)), port + n * (replicas + 1)))
        .collect(Collectors.joining("", "sentinel peers " + sentinelAddresses(" ") + "\n", ""));
  }

  private String monitorLines(String quoted, int primary) {
    return "sentinel monitor "
        + quoted
        + " "
        + HOST
        + " "
        + primary
        + " 2"
        + "\nsentinel down-after-milliseconds "
        + quoted
        + " "
        + downAfterMillis
        + "\n"
        + (password().isEmpty()
            ? ""
            : "sentinel auth-pass " + quoted + " " + Words.quote(password()) + "\n");
  }

  /// That of the servers, which their replicas and sentinels need too.
  private String password() {
    return Arguments.parse(settings, () -> new byte[0]).directives().stream()
        .filter(line -> line.name().equalsIgnoreCase("requirepass"))
        .flatMap(line -> line.values().stream())
        .reduce("", (_, last) -> last);
  }

  /// Tells whether the group can survive its primary, or was stopped first.
  private boolean awaitReady() throws IOException, InterruptedException {
    long startedAt = System.nanoTime();
    while (!stopped.isDone()) {
      for (Child child : Stream.concat(servers.stream(), sentinels.stream()).toList()) {
        child.requireAlive();
      }
      if (sentinels.stream().flatMap(this::primariesAsSeenBy).allMatch(this::isSound)
          && (shards == 0 || formCluster())) {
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
  private boolean formCluster() {
    String[] request =
        Stream.concat(Stream.of("SENTINEL", "CLUSTER-ADD"), names().stream())
            .toArray(String[]::new);
    return sentinels.getFirst().ask(request).isPresent()
        && servers.stream().allMatch(this::isServing);
  }

  private boolean isServing(Child server) {
    try (var client = new RespClient(server.port())) {
      if (!password().isEmpty()) {
        client.call("AUTH", password());
      }
      return Report.isServing(client.call("CLUSTER", "INFO").asText(), servers.size());
    } catch (UncheckedIOException notListening) {
      return false;
    }
  }

  private Stream<Map<String, String>> primariesAsSeenBy(Child sentinel) {
    return names().stream()
        .map(
            each -> sentinel.ask("SENTINEL", "MASTER", each).map(Reply::asFields).orElse(Map.of()));
  }

  private void describe() {
    List<String> primaries =
        primariesAsSeenBy(sentinels.getFirst())
            .map(fields -> fields.getOrDefault("port", ""))
            .toList();
    servers.forEach(
        server -> describe(primaries.contains("" + server.port()) ? "primary" : "replica", server));
    sentinels.forEach(sentinel -> describe("sentinel", sentinel));
    System.out.println(
        shards == 0
            ? "Ready: redis-sentinel://" + sentinelAddresses(",") + "#" + name
            : "Ready: redis-cli -c -p " + port);
  }

  private static void describe(String role, Child child) {
    System.out.printf(
        Locale.ROOT,
        "%-8s  %s:%d  pid %d  %s%n",
        role,
        HOST,
        child.port(),
        child.process().pid(),
        child.folder());
  }

  private IntStream sentinelPorts() {
    return IntStream.range(port + serverCount(), port + serverCount() + SENTINELS);
  }

  private String sentinelAddresses(String separator) {
    return sentinelPorts().mapToObj(own -> HOST + ":" + own).collect(Collectors.joining(separator));
  }

  private Path folderOf(int own) throws IOException {
    return Files.createDirectories(dir.toAbsolutePath().resolve(Integer.toString(own)));
  }

  private static void stop(List<Child> children) throws InterruptedException {
    children.forEach(child -> child.process().destroy());
    for (Child child : children) {
      child.awaitStop();
    }
  }
}
