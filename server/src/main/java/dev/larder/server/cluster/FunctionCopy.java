package dev.larder.server.cluster;

import dev.larder.server.cluster.map.NodeLink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// Gives the target of a move those of the source's libraries of functions that it lacks. Its own
/// stay as they are, since its present slots' clients rely on them.
final class FunctionCopy {
  private final List<String> namesLoaded = new ArrayList<>();
  private List<String> offered = List.of();

  /// Costs nothing if the sources are the same as last time.
  void update(List<String> sources, NodeLink target) throws IOException {
    if (sources.equals(offered)) {
      return;
    }
    offered = sources;
    while (!namesLoaded.isEmpty()) {
      try {
        target.call("FUNCTION", "DELETE", namesLoaded.removeLast());
      } catch (NodeLink.RefusedException e) {
        rethrowUnless(e, "ERR Library not found");
      }
    }
    for (String source : sources) {
      try {
        namesLoaded.add(target.call("FUNCTION", "LOAD", source).asText());
      } catch (NodeLink.RefusedException e) {
        rethrowUnless(e, "ERR Library .* already exists");
      }
    }
  }

  private static void rethrowUnless(NodeLink.RefusedException e, String harmless)
      throws IOException {
    if (!e.matches(harmless)) {
      throw e;
    }
  }
}
