package dev.larder.cli;

import dev.larder.resp.Legible;
import dev.larder.resp.Reply;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.cluster.map.SlotMap;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// The sentinels of a cluster, of which the first that can be reached is asked.
record SentinelGroup(List<ServerUrl> members) {
  /// The cluster just now.
  ///
  /// @param reports of those primaries that answer, by the shard's name
  record Status(SlotMap map, Map<String, Report> reports) {}

  SlotMap map() {
    return status().map;
  }

  Status status() {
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

  /// Runs a subcommand of `SENTINEL`. A refusal is an [IllegalArgumentException].
  Reply ask(List<String> words) {
    String[] request = Stream.concat(Stream.of("SENTINEL"), words.stream()).toArray(String[]::new);
    for (int n = 0; ; n++) {
      try {
        return accepted(members.get(n), members.get(n).call(request));
      } catch (UncheckedIOException e) {
        if (n == members.size() - 1) {
          throw new IllegalArgumentException(
              "No sentinel answers. Name them with --sentinel. " + e.getMessage(), e);
        }
      }
    }
  }

  private static Reply accepted(ServerUrl member, Reply reply) {
    if (reply.isError()) {
      throw new IllegalArgumentException(
          reply.asText().startsWith("ERR unknown ")
              ? member + " is not a Larder sentinel. Name those with --sentinel"
              : "The sentinels answer: " + Legible.spell(reply.asText().replaceFirst("^ERR ", "")));
    }
    return reply;
  }
}
