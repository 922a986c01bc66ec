package dev.larder.cli;

import dev.larder.resp.Legible;
import dev.larder.resp.Reply;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.settings.HostAndPort;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Makes empty servers into shards of a cluster, once.
final class Enlistment {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration USUAL_JOIN = Duration.ofSeconds(10);
  private static final Duration JOIN_LIMIT = Duration.ofMinutes(1);
  private static final String ADVICE =
      "Its log or the sentinels' says why; check masterauth and tls-replication.";

  private final SentinelGroup sentinels;
  private final Access access;
  private final PrintStream out;

  /// The primaries that the sentinels did not watch before.
  private final List<String> newNames = new ArrayList<>();

  Enlistment(SentinelGroup sentinels, Access access, PrintStream out) {
    this.sentinels = sentinels;
    this.access = access;
    this.out = out;
  }

  /// Returns once every server serves.
  ///
  /// @param shards each as its primary and then its replicas
  /// @param options for `SENTINEL SET`
  void add(List<List<HostAndPort>> shards, List<String> options) throws InterruptedException {
    requireFit(shards);
    try {
      var request = new ArrayList<>(List.of("CLUSTER-ADD"));
      shards.forEach(shard -> request.add(watch(shard.getFirst(), options)));
      shards.forEach(this::attachReplicas);
      sentinels.ask(request);
    } catch (RuntimeException e) {
      unwatch(e);
      throw e;
    }
    for (HostAndPort server : shards.stream().flatMap(List::stream).toList()) {
      awaitJoining(access.toUrl(server));
    }
  }

  private void requireFit(List<List<HostAndPort>> shards) {
    var byId = new HashMap<String, HostAndPort>();
    for (List<HostAndPort> shard : shards) {
      for (HostAndPort server : shard) {
        Report report = reportOf(server);
        if (server.equals(shard.getFirst()) && !report.primary() && report.cluster().isEmpty()) {
          throw new IllegalArgumentException(
              server + " is a replica. Name its primary first, or send it REPLICAOF NO ONE");
        }
        report.requireFreeToJoin(server.toString());
        HostAndPort same = byId.put(report.identity().id(), server);
        if (same != null) {
          throw new IllegalArgumentException(
              "%s and %s are one server, or share a cluster-config-file".formatted(same, server));
        }
      }
    }
  }

  private Report reportOf(HostAndPort server) {
    Reply reply = access.toUrl(server).call("CLUSTER", "REPORT");
    if (reply.isError() && reply.asText().matches("ERR (unknown|.*cluster support disabled).*")) {
      throw new IllegalArgumentException(
          server + " is not a Larder server that was started with cluster-enabled yes");
    }
    return Report.parse(accepted(server, reply).asText());
  }

  private void attachReplicas(List<HostAndPort> shard) {
    HostAndPort primary = shard.getFirst();
    for (HostAndPort replica : shard.subList(1, shard.size())) {
      accepted(
          replica, access.toUrl(replica).call("REPLICAOF", primary.host(), "" + primary.port()));
    }
  }

  /// Returns the name under which the sentinels watch a primary, from now on if they did not.
  private String watch(HostAndPort primary, List<String> options) {
    List<Map<String, String>> watched =
        sentinels.ask(List.of("MASTERS")).asList().stream().map(Reply::asFields).toList();
    Optional<String> known =
        watched.stream()
            .filter(
                fields ->
                    primary.host().equals(fields.get("ip"))
                        && ("" + primary.port()).equals(fields.get("port")))
            .map(Enlistment::nameIn)
            .findAny();
    String name = known.orElseGet(() -> freeName(watched));
    if (known.isEmpty()) {
      int majority = sentinels.ask(List.of("PEERS")).asList().size() / 2 + 1;
      sentinels.ask(List.of("MONITOR", name, primary.host(), "" + primary.port(), "" + majority));
      newNames.add(name);
    }
    sentinels.ask(Stream.concat(Stream.of("SET", name), options.stream()).toList());
    return name;
  }

  /// The sentinels refuse this for a shard that got on the map after all.
  private void unwatch(RuntimeException cause) {
    try {
      newNames.forEach(name -> sentinels.ask(List.of("REMOVE", name)));
    } catch (IllegalArgumentException e) {
      cause.addSuppressed(e);
    }
  }

  /// The sentinels learn of a replica from its primary, so one that cannot log in there never
  /// joins.
  private void awaitJoining(ServerUrl server) throws InterruptedException {
    if (!joinsWithin(server, USUAL_JOIN)) {
      out.println("Waiting for " + server + " to join. " + ADVICE);
      if (!joinsWithin(server, JOIN_LIMIT)) {
        throw new IllegalArgumentException(
            server
                + " has not joined. It does so by itself once that is mended; then run rebalance.");
      }
    }
  }

  private static boolean joinsWithin(ServerUrl server, Duration limit) throws InterruptedException {
    long startedAt = System.nanoTime();
    while (!Report.isServing(server.call("CLUSTER", "INFO").asText(), 1)) {
      if (System.nanoTime() - startedAt > limit.toNanos()) {
        return false;
      }
      Thread.sleep(POLL);
    }
    return true;
  }

  private static String freeName(List<Map<String, String>> watched) {
    Set<String> taken = watched.stream().map(Enlistment::nameIn).collect(Collectors.toSet());
    return IntStream.iterate(1, n -> n + 1)
        .mapToObj(n -> "shard-" + n)
        .filter(name -> !taken.contains(name))
        .findFirst()
        .orElseThrow();
  }

  private static String nameIn(Map<String, String> fields) {
    return fields.getOrDefault("name", "");
  }

  private static Reply accepted(HostAndPort server, Reply reply) {
    if (reply.isError()) {
      throw new IllegalArgumentException(server + " answers: " + Legible.spell(reply.asText()));
    }
    return reply;
  }
}
