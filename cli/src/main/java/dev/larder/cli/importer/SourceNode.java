package dev.larder.cli.importer;

import dev.larder.server.cluster.map.NodeLink;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.server.settings.HostAndPort;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/// A connection for questions to a node of the source.
final class SourceNode implements AutoCloseable {
  /// A line of `CLUSTER NODES`.
  ///
  /// @param moving whether slots are on their way to or from it, which only its own line shows
  record Member(
      String id, HostAndPort address, List<String> flags, SlotSet slots, boolean moving) {}

  private static final int FIRST_SLOT_WORD = 8;

  private final HostAndPort address;
  private final NodeLink link = new NodeLink();

  SourceNode(HostAndPort address, NodeLink.Pass pass) throws IOException {
    this.address = address;
    try {
      link.open(address, pass);
    } catch (IOException e) {
      link.close();
      throw e;
    }
  }

  /// The cluster as this node sees it.
  List<Member> members() throws IOException {
    return link.call("CLUSTER", "NODES").asText().lines().map(this::member).toList();
  }

  /// Returns only if it is the primary of these slots, and of no others.
  void confirmLeads(SlotSet slots) throws IOException {
    Member self =
        members().stream()
            .filter(member -> member.flags.contains("myself"))
            .findAny()
            .orElseThrow();
    if (self.slots.isEmpty() || !self.flags.contains("master")) {
      throw new IOException("it is no longer their primary");
    }
    if (self.moving || !self.slots.equals(slots)) {
      throw ImportFailure.resharded(
          address + (self.moving ? " is moving a slot" : " has other slots than it had"));
    }
  }

  /// A primary that is cut off, or has just restarted, may have been replaced without knowing.
  void confirmInTouch() throws IOException {
    if (!field("cluster_state", "CLUSTER", "INFO").equals("ok")) {
      throw new IOException("it finds its cluster down");
    }
  }

  /// Where the stream with this id ends just now.
  long endOf(String streamId) throws IOException {
    long offset = Long.parseLong(field("master_repl_offset", "INFO", "replication"));
    if (!field("master_replid", "INFO", "replication").equals(streamId)) {
      throw new IOException("it has begun another stream");
    }
    return offset;
  }

  @Override
  public void close() {
    link.close();
  }

  private String field(String name, String... request) throws IOException {
    return link.call(request)
        .asText()
        .lines()
        .filter(line -> line.startsWith(name + ":"))
        .map(line -> line.substring(name.length() + 1))
        .findAny()
        .orElseThrow(() -> new IOException("it does not report " + name));
  }

  /// Such as `ID 10.0.0.1:6379@16379,name myself,master - 0 0 7 connected 0-99 200 [300->-ID]`. A
  /// node that has met no other does not know its host.
  private Member member(String line) {
    List<String> words = List.of(line.split(" ", -1));
    String place = words.get(1).replaceFirst("[@,].*", "");
    int colon = place.lastIndexOf(':');
    List<String> slots = words.subList(FIRST_SLOT_WORD, words.size());
    return new Member(
        words.getFirst(),
        new HostAndPort(
            colon == 0 ? address.host() : place.substring(0, colon),
            Integer.parseInt(place.substring(colon + 1))),
        List.of(words.get(2).split(",", -1)),
        SlotSet.parse(
            slots.stream()
                .filter(word -> word.matches("[\\d-]+"))
                .collect(Collectors.joining(","))),
        slots.stream().anyMatch(word -> word.startsWith("[")));
  }
}
