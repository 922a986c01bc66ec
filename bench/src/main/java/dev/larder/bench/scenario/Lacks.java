package dev.larder.bench.scenario;

import dev.larder.bench.harness.Server;
import dev.larder.bench.report.Report;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/// Remembers which commands the contenders turned out not to have.
final class Lacks {
  private final Map<String, Set<String>> byContender = new TreeMap<>();

  boolean knowsAll(Server server, Stream<String> commands) {
    List<String> unknown = commands.distinct().filter(name -> !server.knows(name)).toList();
    for (String command : unknown) {
      byContender.computeIfAbsent(server.contender().name(), _ -> new TreeSet<>()).add(command);
    }
    return unknown.isEmpty();
  }

  void addTo(Report report) {
    byContender.forEach(
        (name, commands) ->
            report.paragraph(
                "Skipped on " + name + ", which lacks: " + String.join(", ", commands) + "."));
  }
}
