package dev.larder.cli.importer;

import dev.larder.cli.importer.SourceNode.Member;
import dev.larder.resp.Legible;
import dev.larder.server.cluster.map.NodeLink;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.server.config.FileErrors;
import dev.larder.server.replication.PrimaryLink;
import dev.larder.server.settings.HostAndPort;
import java.io.IOException;
import java.net.ConnectException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;

/// The cluster that is copied: its shards, and the way to each one's primary. Any thread may ask.
final class SourceCluster {
  private final NodeLink.Pass pass;
  private final CopyOnWriteArrayList<HostAndPort> known = new CopyOnWriteArrayList<>();
  private final List<Member> primaries;

  SourceCluster(HostAndPort seed, NodeLink.Pass pass) {
    this.pass = pass;
    HostAndPort asked = seed;
    try {
      primaries = primariesAsSeenBy(seed);
      for (Member primary : primaries) {
        asked = primary.address();
        try (SourceNode node = dial(asked)) {
          node.confirmLeads(primary.slots());
        }
      }
    } catch (IOException e) {
      throw new ImportFailure("Cannot read the source's node " + asked + ": " + explain(e));
    }
    SlotSet unserved = primaries.stream().map(Member::slots).reduce(SlotSet.ALL, SlotSet::minus);
    if (!unserved.isEmpty()) {
      throw new ImportFailure("No node of the source has the slots " + unserved);
    }
  }

  /// As they were at first.
  List<Member> primaries() {
    return primaries;
  }

  /// Asks any one node, which may be down or mistaken.
  HostAndPort findPrimary(SlotSet slots) throws IOException {
    int slot = slots.ranges().getFirst().first();
    return primariesAsSeenBy(known.get(ThreadLocalRandom.current().nextInt(known.size()))).stream()
        .filter(member -> member.slots().contains(slot) && !member.flags().contains("fail"))
        .map(Member::address)
        .findAny()
        .orElseThrow(() -> new IOException("it has failed, and has not been replaced"));
  }

  SourceNode dial(HostAndPort address) throws IOException {
    return new SourceNode(address, pass);
  }

  PrimaryLink.Dial asReplicaOf(HostAndPort primary) {
    return new PrimaryLink.Dial(
        primary,
        "",
        pass.tls(),
        pass.login(),
        List.of(List.of("capa", "eof", "capa", "psync2")),
        false);
  }

  private String explain(IOException failure) {
    String reason = Legible.spell(FileErrors.reason(failure));
    if (reason.startsWith("NOAUTH")) {
      return "it needs a password, in the URL or in " + ClusterImport.PASSWORD_VARIABLE;
    }
    if (reason.matches("ERR (unknown command|.*cluster support disabled).*")) {
      return "it is not in a cluster. A single server is copied with REPLICAOF";
    }
    return failure instanceof NodeLink.RefusedException || failure instanceof ConnectException
        ? reason
        : reason
            + (pass.tls().isEmpty()
                ? ". Does it need rediss://?"
                : ". Does it use TLS, with these certificates?");
  }

  private List<Member> primariesAsSeenBy(HostAndPort address) throws IOException {
    try (SourceNode node = dial(address)) {
      List<Member> members = node.members();
      known.addAllAbsent(members.stream().map(Member::address).toList());
      return members.stream().filter(member -> !member.slots().isEmpty()).toList();
    }
  }
}
