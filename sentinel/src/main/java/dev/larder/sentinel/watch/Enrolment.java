package dev.larder.sentinel.watch;

import static java.util.Objects.requireNonNull;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Roster;
import dev.larder.sentinel.state.Shard;
import dev.larder.server.supervision.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Keeps the record of a healthy shard current: its history, its replicas and its roster.
final class Enrolment {
  /// A replica that is the last one stays promotable for this many times `down-after-milliseconds`
  /// without a link.
  private static final int STALE_AFTER = 10;

  private final Map<Address, Contact> contacts;
  private final Map<Address, Long> onlineAt = new HashMap<>();

  Enrolment(Map<Address, Contact> contacts) {
    this.contacts = contacts;
  }

  void forget() {
    onlineAt.clear();
  }

  /// The next version, if anything has changed.
  Optional<Shard> decide(Shard shard, Sighting primary, long now) {
    Report report = primary.report();
    onlineAt.keySet().retainAll(shard.replicas());
    for (Address replica : shard.replicas()) {
      if (report.replicas().getOrDefault(replica, false) || !onlineAt.containsKey(replica)) {
        onlineAt.put(replica, primary.heardAt());
      }
    }
    Shard next =
        shard.edit(
            draft -> {
              draft.primary = report.asPrimaryAt(primary.address());
              draft.replicas.addAll(report.replicas().keySet());
              draft.replicas.removeIf(replica -> isAlias(shard, replica, report));
              reviseRosters(draft, roster(shard, primary, draft.version), report);
            });
    boolean same =
        next.primary().equals(shard.primary())
            && next.replicas().equals(shard.replicas())
            && next.rosters().equals(shard.rosters());
    return same ? Optional.empty() : Optional.of(next);
  }

  private static void reviseRosters(Shard.Draft draft, Roster wanted, Report primary) {
    if (!wanted.saysTheSameAs(draft.rosters.getLast())) {
      draft.rosters.removeIf(wanted::saysTheSameAs);
      draft.rosters.add(wanted);
    }
    long latest = draft.rosters.getLast().revision();
    long settled = Math.min(latest, primary.status().map(Status::settled).orElse(latest));
    draft.rosters.removeIf(roster -> roster.revision() < settled);
  }

  /// Members that are out of touch are dropped only if enough others are left to rely on.
  private Roster roster(Shard shard, Sighting primary, long revision) {
    Optional<Status> status = primary.report().status();
    int acks = status.map(Status::acks).orElse(0);
    long downAfter = shard.options().downAfterMillis();
    Map<Address, Roster.Member> healthy = new HashMap<>();
    for (Address replica : shard.replicas()) {
      ifHealthy(shard, replica, primary.report()).ifPresent(member -> healthy.put(replica, member));
    }
    boolean enough = healthy.size() >= Math.max(1, acks);
    long patience = enough ? downAfter : acks == 0 ? STALE_AFTER * downAfter : Long.MAX_VALUE;

    var members = new ArrayList<Roster.Member>();
    for (Address replica : shard.replicas()) {
      Contact contact = requireNonNull(contacts.get(replica));
      boolean lost =
          primary.heardAt() - requireNonNull(onlineAt.get(replica)) > patience
              || (enough && contact.isDown())
              || contact.last().filter(seen -> seen.report().priority() == 0).isPresent();
      Optional.ofNullable(healthy.get(replica))
          .or(() -> shard.roster().memberAt(replica).filter(_ -> !lost))
          .ifPresent(members::add);
    }
    return new Roster(
        revision, status.isPresent() ? shard.options().leaseMillis() : 0, acks, members);
  }

  private Optional<Roster.Member> ifHealthy(Shard shard, Address replica, Report primary) {
    return requireNonNull(contacts.get(replica))
        .ifReachable()
        .map(Sighting::report)
        .filter(_ -> primary.replicas().getOrDefault(replica, false))
        .filter(report -> report.link() == Report.Link.UP && report.priority() > 0)
        .filter(report -> Progress.of(report, shard.primary()).age() == 0)
        .map(report -> report.asMemberAt(replica));
  }

  /// Whether an address is another name for the primary, or for a replica that the primary lists.
  private boolean isAlias(Shard shard, Address replica, Report primary) {
    Optional<String> runId = runIdAt(replica);
    return runId.isPresent()
        && !primary.replicas().containsKey(replica)
        && Stream.concat(Stream.of(shard.primary().address()), primary.replicas().keySet().stream())
            .anyMatch(other -> runIdAt(other).equals(runId));
  }

  private Optional<String> runIdAt(Address server) {
    return Optional.ofNullable(contacts.get(server))
        .flatMap(Contact::last)
        .map(seen -> seen.report().runId());
  }
}
