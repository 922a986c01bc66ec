package dev.larder.sentinel.state;

import dev.larder.server.supervision.Terms;
import java.util.List;
import java.util.Optional;

/// The replicas that a primary depends on: for its lease, and for `min-replicas-to-ack`.
///
/// @param revision the version of the shard that brought it
/// @param leaseMillis 0 for a primary that knows no leases
/// @param acks the primary's `min-replicas-to-ack`
public record Roster(long revision, long leaseMillis, int acks, List<Member> members) {
  /// A replica, with the name that its primary knows it by: a Larder server's run id, or another's
  /// address
  public record Member(Address address, String name) {}

  public Terms terms() {
    return new Terms(revision, leaseMillis, members.stream().map(Member::name).toList());
  }

  public Optional<Member> memberAt(Address address) {
    return members.stream().filter(member -> member.address().equals(address)).findAny();
  }

  /// How many members an election must stop and compare: one to end the lease, and so many that
  /// every acknowledged write is on one of them.
  public int membersToCompare() {
    return acks == 0 ? 1 : Math.max(1, members.size() - acks + 1);
  }

  public boolean saysTheSameAs(Roster other) {
    return leaseMillis == other.leaseMillis && acks == other.acks && members.equals(other.members);
  }
}
