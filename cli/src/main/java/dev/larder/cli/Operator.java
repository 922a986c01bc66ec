package dev.larder.cli;

import dev.larder.resp.Legible;
import dev.larder.resp.Reply;
import dev.larder.resp.RespClient;
import dev.larder.sentinel.state.Address;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.config.ByteText;
import java.io.Console;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Changes a cluster through its sentinels, and says how that goes.
record Operator(List<String> sentinels, PrintStream out) {
  private static final long POLL_MILLIS = 50;
  private static final int BAR_WIDTH = 40;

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
    return !status().map.shards().isEmpty();
  }

  /// @param shards each as its primary and then its replicas
  /// @param options for `SENTINEL SET`
  void add(List<List<Address>> shards, List<String> options) throws InterruptedException {
    List<Address> servers = shards.stream().flatMap(List::stream).toList();
    if (Set.copyOf(servers).size() < servers.size()) {
      throw new IllegalArgumentException("A server is given twice");
    }
    for (Address server : servers) {
      Report.parse(call(server.toString(), List.of("CLUSTER", "REPORT")).asText())
          .requireFreeToJoin(server.toString());
    }
    var request = new ArrayList<>(List.of("CLUSTER-ADD"));
    for (List<Address> shard : shards) {
      Address primary = shard.getFirst();
      shard.stream()
          .skip(1)
          .forEach(
              replica ->
                  call(
                      replica.toString(),
                      List.of("REPLICAOF", primary.host(), "" + primary.port())));
      request.add(watch(primary, options));
    }
    ask(request);
    for (Address server : servers) {
      while (!call(server.toString(), List.of("CLUSTER", "INFO"))
          .asText()
          .contains("cluster_state:ok")) {
        Thread.sleep(POLL_MILLIS);
      }
    }
  }

  /// @param leaving the shards that are to have no slots
  void balance(List<String> leaving) throws InterruptedException {
    ask(Stream.concat(Stream.of("CLUSTER-BALANCE"), leaving.stream()).toList());
    Status status = status();
    int slots = status.map.moves().stream().mapToInt(move -> move.slots().size()).sum();
    for (;
        status.map.move().isPresent()
            || status.reports.values().stream()
                .anyMatch(report -> report.strays() > 0 || isBehind(report));
        status = status()) {
      if (Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent()) {
        drawBar(slots, status.slotsToMove());
      }
      Thread.sleep(POLL_MILLIS);
    }
    if (!status.map.problem().isEmpty()) {
      throw new IllegalArgumentException(
          "The remaining slots stay where they were, since moving them failed: "
              + status.map.problem());
    }
    drawBar(slots, 0);
    out.println();
  }

  /// A node that is still at one end of a move has yet to get the last map.
  private static boolean isBehind(Report report) {
    return report.transfer().attempt() != 0;
  }

  /// @param shard its name, or the address of one of its nodes
  void remove(String shard) throws InterruptedException {
    String name =
        status().map.shards().stream()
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
  private String watch(Address primary, List<String> options) {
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

  private void drawBar(int slots, double left) {
    double done = slots == 0 ? 1 : Math.clamp(1 - left / slots, 0, 1);

    out.printf(
        Locale.ROOT,
        "\r[%-" + BAR_WIDTH + "s] %3.0f%% of %d slots",
        "#".repeat((int) (done * BAR_WIDTH)),
        100 * done,
        slots);
    out.flush();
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

  private Reply call(String server, List<String> words) {
    try (RespClient client = ServerUrl.parse(server).connect()) {
      Reply reply = client.call(words.toArray(String[]::new));
      if (reply.isError()) {
        throw new IllegalArgumentException(
            words.getFirst()
                + " "
                + words.get(1)
                + " is refused: "
                + Legible.spell(reply.asText()));
      }
      return reply;
    }
  }
}
