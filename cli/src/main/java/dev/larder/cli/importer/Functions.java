package dev.larder.cli.importer;

import dev.larder.engine.Engine;
import dev.larder.engine.command.CommandException;
import dev.larder.engine.script.Libraries;
import dev.larder.server.snapshot.SnapshotCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Gives every primary of the target each library that any shard of the source has. The shards' own
/// commands cannot be passed on, since each shard sends the same ones.
final class Functions {
  private final Outlets outlets;
  private Set<String> seen = Set.of();
  private Optional<String> clash = Optional.empty();

  Functions(Outlets outlets) {
    this.outlets = outlets;
  }

  /// Why the last libraries were not copied. Shards differ while a new version is rolled out.
  Optional<String> clash() {
    return clash;
  }

  void copy(Set<String> sources) {
    if (sources.equals(seen)) {
      return;
    }
    seen = sources;
    clash = clashAmong(sources);
    if (clash.isEmpty()) {
      var requests = new ArrayList<>(List.of(List.of("MULTI"), List.of("FUNCTION", "FLUSH")));
      sources.forEach(source -> requests.add(List.of("FUNCTION", "LOAD", source)));
      requests.add(List.of("EXEC"));
      outlets.tellAll(requests);
    }
  }

  private static Optional<String> clashAmong(Set<String> sources) {
    try (Engine engine = SnapshotCheck.newEngine()) {
      engine.scripting().libraries().restore(List.copyOf(sources), Libraries.Policy.APPEND, true);
      return Optional.empty();
    } catch (CommandException e) {
      return Optional.of("The source's shards have different functions of one name: " + e.reply());
    }
  }
}
