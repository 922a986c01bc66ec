package dev.larder.bench.failover;

import dev.larder.bench.harness.BenchFailure;
import dev.larder.bench.harness.Contender;
import dev.larder.bench.harness.Machine;
import dev.larder.bench.harness.TempFolder;
import dev.larder.bench.harness.Waits;
import dev.larder.resp.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A primary, two replicas and three sentinels, of Larder or of a peer. Nothing is persisted, so a
/// server that is killed comes back empty.
public final class Fleet implements AutoCloseable {
  static final String DIRECT = "127.0.0.1";
  static final String NAME = "shop";
  private static final int EACH = 3;

  /// What to start.
  ///
  /// @param acks `min-replicas-to-ack`
  /// @param partitionable whether the nodes reach each other through a [Proxy]
  /// @param firstPort where the search for free ports starts, or 0
  /// @param prefix the words before each node's program
  public record Plan(
      Contender contender,
      int downAfterMillis,
      int acks,
      boolean partitionable,
      int firstPort,
      List<String> prefix) {}

  private final Plan plan;
  private final TempFolder folder = TempFolder.create();
  private final List<Node> servers = new CopyOnWriteArrayList<>();
  private final List<Node> sentinels = new CopyOnWriteArrayList<>();
  private final Proxy proxy = new Proxy(this::nodes);
  private final String host;
  private int nextPort;
  private boolean keepsLogs;

  /// Waits until the fleet is [whole][#heal].
  public Fleet(Plan plan) {
    this.plan = plan;
    host = plan.partitionable() ? Proxy.HOST : DIRECT;
    nextPort = Machine.firstLastingPort(plan.firstPort());
    try {
      startServers();
      // Redis's sentinels would find later replicas only after ten seconds.
      await("the replicas' first sync", () -> servers.stream().skip(1).allMatch(Fleet::isLinked));
      startSentinels();
      heal();
    } catch (IOException | RuntimeException e) {
      close();
      throw e instanceof BenchFailure failure
          ? failure
          : new BenchFailure("Cannot start the fleet: " + e);
    }
  }

  List<Node> servers() {
    return servers;
  }

  List<Node> sentinels() {
    return sentinels;
  }

  int downAfterMillis() {
    return plan.downAfterMillis();
  }

  /// As the first sentinel that answers says.
  public Node primary() {
    return sentinels.stream()
        .flatMap(sentinel -> primaryAsSeenBy(sentinel).stream())
        .findFirst()
        .orElseThrow(() -> failure("no sentinel names a primary"));
  }

  /// Whether any sentinel names another primary, and that takes a write.
  public boolean writesElsewhereThan(Node old) {
    return sentinels.stream()
        .flatMap(sentinel -> primaryAsSeenBy(sentinel).stream())
        .filter(server -> !server.equals(old))
        .anyMatch(server -> server.ask("SET", "probe", "1").isPresent());
  }

  /// Ends every fault, and waits until the fleet could survive the next.
  public void heal() {
    nodes().forEach(Node::heal);
    await("recovery", this::isWhole);
  }

  public void await(String what, BooleanSupplier condition) {
    await(what, Duration.ofMillis(50), condition);
  }

  public void await(String what, Duration pause, BooleanSupplier condition) {
    if (!Waits.comesTrue(pause, condition)) {
      throw failure("waited in vain for " + what);
    }
  }

  /// The logs are then kept.
  public BenchFailure failure(String what) {
    keepsLogs = true;
    return new BenchFailure(
        plan.contender().name() + ": " + what + ". The logs are in " + folder.path());
  }

  @Override
  public void close() {
    nodes().forEach(Node::kill);
    proxy.close();
    if (!keepsLogs) {
      folder.close();
    }
  }

  private List<Node> nodes() {
    return Stream.concat(servers.stream(), sentinels.stream()).toList();
  }

  private Optional<Node> primaryAsSeenBy(Node sentinel) {
    return sentinel
        .ask("SENTINEL", "GET-MASTER-ADDR-BY-NAME", NAME)
        .filter(reply -> !reply.isNull())
        .flatMap(
            reply ->
                servers.stream()
                    .filter(server -> server.port() == reply.asList().getLast().asLong())
                    .findAny());
  }

  private boolean isWhole() {
    Node primary = primaryAsSeenBy(sentinels.getFirst()).orElse(null);
    return primary != null
        && sentinels.stream().allMatch(sentinel -> findsWhole(sentinel, primary))
        && servers.stream().allMatch(server -> server.equals(primary) || isLinked(server))
        && primary.ask("SET", "probe", "1").isPresent();
  }

  private static boolean findsWhole(Node sentinel, Node primary) {
    Map<String, String> seen =
        sentinel.ask("SENTINEL", "MASTER", NAME).map(Reply::asFields).orElse(Map.of());
    return "master".equals(seen.get("flags"))
        && primary.info("run_id").equals(seen.get("runid"))
        && "2".equals(seen.get("num-other-sentinels"))
        && "2".equals(seen.getOrDefault("num-promotable", seen.get("num-slaves")));
  }

  private static boolean isLinked(Node replica) {
    return replica.info("master_link_status").equals("up");
  }

  private void startServers() throws IOException {
    for (int n = 0; n < EACH; n++) {
      var lines =
          new ArrayList<>(
              List.of("save \"\"", "repl-diskless-sync-delay 0", "replica-announce-ip " + host));
      if (n > 0) {
        lines.add("replicaof " + host + " " + servers.getFirst().port());
      }
      if (plan.acks() > 0) {
        lines.add("min-replicas-to-ack " + plan.acks());
      }
      servers.add(start(List.of(freePort()), lines, List.of("node.conf")));
    }
  }

  private void startSentinels() throws IOException {
    var ports = new ArrayList<List<Integer>>();
    while (ports.size() < EACH) {
      ports.add(List.of(freePort(), freePort()));
    }
    var lines = new ArrayList<String>();
    lines.add("sentinel monitor " + NAME + " " + host + " " + servers.getFirst().port() + " 2");
    lines.add("sentinel down-after-milliseconds " + NAME + " " + plan.downAfterMillis());
    // After a split vote, Redis's sentinels wait for twice this.
    lines.add("sentinel failover-timeout " + NAME + " 5000");
    if (!plan.contender().isPeer()) {
      lines.add("sentinel announce-ip " + host);
      lines.add(
          ports.stream()
              .map(own -> host + ":" + own.getFirst() + "@" + own.getLast())
              .collect(Collectors.joining(" ", "sentinel peers ", "")));
    }
    for (List<Integer> own : ports) {
      sentinels.add(start(own, lines, List.of("node.conf", "--sentinel")));
    }
  }

  private Node start(List<Integer> ports, List<String> lines, List<String> arguments)
      throws IOException {
    Path own = Files.createDirectory(folder.resolve(ports.getFirst().toString()));
    String source = plan.partitionable() ? Node.sourceAddress(ports.getFirst()) : DIRECT;
    Files.write(
        own.resolve("node.conf"),
        Stream.concat(
                Stream.of(
                    "bind " + DIRECT, "port " + ports.getFirst(), "bind-source-addr " + source),
                lines.stream())
            .toList());
    List<String> command =
        Stream.of(plan.prefix(), List.of(plan.contender().program().toString()), arguments)
            .flatMap(List::stream)
            .toList();
    var node = new Node(own, ports.getFirst(), command);
    for (int port : plan.partitionable() ? ports : List.<Integer>of()) {
      proxy.forward(port, node);
    }
    return node;
  }

  private int freePort() {
    int port = Machine.freePortFrom(nextPort);
    nextPort = port + 1;
    return port;
  }
}
