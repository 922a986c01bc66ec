package dev.larder.cli;

import dev.larder.resp.Legible;
import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.config.ByteText;
import dev.larder.server.settings.HostAndPort;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Changes a cluster through its sentinels, and says how that goes.
record Operator(List<ServerUrl> sentinels, Access access, PrintStream out) {
  private static final long POLL_MILLIS = 50;
  private static final Duration JOIN_LIMIT = Duration.ofMinutes(1);

  /// @param reports of those primaries that answer, by the shard's name
  private record Status(SlotMap map, Map<String, Report> reports) {
    double slotsToMove() {
      int share =
          map.move()
              .map(move -> reports.get(move.source()))
              .map(Report::transfer)
              .filter(transfer -> transfer.attempt() == map.attempt())
              .map(Report.Transfer::share)
              .orElse(0);
      return map.moves().stream().mapToInt(move -> move.slots().size()).sum()
          - map.move().map(move -> move.slots().size() * share / 100.0).orElse(0.0);
    }
  }

  boolean hasCluster() {
    return !map().shards().isEmpty();
  }

  SlotMap map() {
    return status().map;
  }

  /// @param shards each as its primary and then its replicas
  /// @param options for `SENTINEL SET`
  void add(List<List<HostAndPort>> shards, List<String> options) throws InterruptedException {
    List<HostAndPort> servers = shards.stream().flatMap(List::stream).toList();
    if (Set.copyOf(servers).size() < servers.size()) {
      throw new IllegalArgumentException("A server is given twice");
    }
    for (HostAndPort server : servers) {
      Report.parse(call(access.toUrl(server), List.of("CLUSTER", "REPORT")).asText())
          .requireFreeToJoin(server.toString());
    }
    var request = new ArrayList<>(List.of("CLUSTER-ADD"));
    for (List<HostAndPort> shard : shards) {
      HostAndPort primary = shard.getFirst();
      shard.stream()
          .skip(1)
          .forEach(
              replica ->
                  call(
                      access.toUrl(replica),
                      List.of("REPLICAOF", primary.host(), "" + primary.port())));
      request.add(watch(primary, options));
    }
    ask(request);
    for (HostAndPort server : servers) {
      awaitJoining(access.toUrl(server));
    }
  }

  /// The sentinels learn of a replica from its primary, so one that cannot log in there never
  /// joins.
  private static void awaitJoining(ServerUrl server) throws InterruptedException {
    long startedAt = System.nanoTime();
    while (!call(server, List.of("CLUSTER", "INFO")).asText().contains("cluster_state:ok")) {
      if (System.nanoTime() - startedAt > JOIN_LIMIT.toNanos()) {
        throw new IllegalArgumentException(
            server
                + " has not joined yet. Its log or the sentinels' says why; check masterauth and"
                + " tls-replication. It joins by itself once that is mended.");
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  /// @param leaving the shards that are to have no slots
  void balance(List<String> leaving) throws InterruptedException {
    ask(Stream.concat(Stream.of("CLUSTER-BALANCE"), leaving.stream()).toList());
    Status status = status();
    var bar = new ProgressBar(out);
    int slots = status.map.moves().stream().mapToInt(move -> move.slots().size()).sum();
    for (;
        status.map.move().isPresent()
            || status.reports.values().stream()
                .anyMatch(report -> report.strays() > 0 || isBehind(report));
        status = status()) {
      bar.draw(1 - status.slotsToMove() / Math.max(1, slots), "of " + slots + " slots");
      Thread.sleep(POLL_MILLIS);
    }
    bar.erase();
    if (!status.map.problem().isEmpty()) {
      throw new IllegalArgumentException(
          "The remaining slots stay where they were, since moving them failed: "
              + status.map.problem());
    }
    bar.finish("of " + slots + " slots");
  }

  /// A node that is still at one end of a move has yet to get the last map.
  private static boolean isBehind(Report report) {
    return report.transfer().attempt() != 0;
  }

  /// @param shard its name, or the address of one of its nodes
  void remove(String shard) throws InterruptedException {
    String name =
        map().shards().stream()
            .filter(
                any ->
                    any.nodes().stream().anyMatch(node -> node.address().toString().equals(shard)))
            .map(SlotMap.Shard::name)
            .findAny()
            .orElse(shard);
    balance(List.of(name));
    ask(List.of("CLUSTER-REMOVE", name));
    ask(List.of("REMOVE", name));
  }

  /// Tells whether every primary answers.
  boolean describe() {
    Status status = status();
    for (SlotMap.Shard shard : status.map.shards()) {
      Report report = status.reports.get(shard.name());
      out.println(
          ByteText.decode(shard.name())
              + "  "
              + shard.slots().size()
              + " slots  "
              + (report == null ? "no answer" : report.keys() + " keys")
              + "  "
              + shard.slots());
      shard
          .nodes()
          .forEach(
              node ->
                  out.println(
                      (node.equals(shard.primary()) ? "  primary  " : "  replica  ")
                          + node.address()
                          + (node.down() ? "  down" : "")));
    }
    status
        .map
        .moves()
        .forEach(
            move ->
                out.println(
                    "To move: "
                        + move.slots().size()
                        + " slots from "
                        + move.source()
                        + " to "
                        + move.target()));
    if (!status.map.problem().isEmpty()) {
      out.println("The last move failed: " + status.map.problem());
    }
    return status.reports.size() == status.map.shards().size();
  }

  /// Returns the name under which the sentinels watch a primary, from now on if they did not.
  private String watch(HostAndPort primary, List<String> options) {
    List<Map<String, String>> watched =
        ask(List.of("MASTERS")).asList().stream().map(Reply::asFields).toList();
    Set<String> taken =
        watched.stream().map(fields -> fields.getOrDefault("name", "")).collect(Collectors.toSet());
    String name =
        watched.stream()
            .filter(
                fields ->
                    primary.host().equals(fields.get("ip"))
                        && ("" + primary.port()).equals(fields.get("port")))
            .map(fields -> fields.getOrDefault("name", ""))
            .findAny()
            .orElseGet(
                () ->
                    IntStream.iterate(1, n -> n + 1)
                        .mapToObj(n -> "shard-" + n)
                        .filter(any -> !taken.contains(any))
                        .findFirst()
                        .orElseThrow());
    if (!taken.contains(name)) {
      int majority = ask(List.of("PEERS")).asList().size() / 2 + 1;
      ask(List.of("MONITOR", name, primary.host(), "" + primary.port(), "" + majority));
    }
    ask(Stream.concat(Stream.of("SET", name), options.stream()).toList());
    return name;
  }

  private Status status() {
    List<Reply> parts = ask(List.of("CLUSTER-STATUS")).asList();
    SlotMap map = SlotMap.parse(parts.getFirst().asText());
    var reports = new HashMap<String, Report>();
    for (int n = 0; n < map.shards().size(); n++) {
      String report = parts.get(n + 1).asText();
      if (!report.isEmpty()) {
        reports.put(map.shards().get(n).name(), Report.parse(report));
      }
    }
    return new Status(map, reports);
  }

  /// Asks the first sentinel that can be reached.
  private Reply ask(List<String> words) {
    List<String> request = Stream.concat(Stream.of("SENTINEL"), words.stream()).toList();
    for (int n = 0; ; n++) {
      try {
        return call(sentinels.get(n), request);
      } catch (UncheckedIOException e) {
        if (n == sentinels.size() - 1) {
          throw e;
        }
      }
    }
  }

  private static Reply call(ServerUrl server, List<String> words) {
    try (RespClient client = server.connect()) {
      Reply reply = client.call(words.toArray(String[]::new));
      if (reply.isError()) {
        throw new IllegalArgumentException(
            server
                + " refuses "
                + words.getFirst()
                + " "
                + words.get(1)
                + ": "
                + Legible.spell(reply.asText()));
      }
      return reply;
    }
  }
}
