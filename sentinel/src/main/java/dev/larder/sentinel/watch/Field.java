package dev.larder.sentinel.watch;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Phase;
import dev.larder.sentinel.state.Roster;
import dev.larder.sentinel.state.Shard;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The servers that take part in an election, and how they compare.
///
/// @param restarted whether the primary is known to have restarted, so that waiting for it would
///   bring nothing back
record Field(Shard shard, List<Sighting> servers, boolean restarted) {
  static Field ofReachable(Shard shard, Collection<Contact> contacts) {
    return new Field(
        shard,
        contacts.stream()
            .filter(contact -> !contact.address().equals(shard.primary().address()))
            .flatMap(contact -> contact.ifReachable().stream())
            .toList(),
        false);
  }

  boolean has(Address server) {
    return servers.stream().anyMatch(seen -> seen.address().equals(server));
  }

  /// The process that was the primary.
  Optional<Sighting> incumbent() {
    return servers.stream().filter(this::isIncumbent).findAny();
  }

  Stream<Sighting> membersOf(Roster roster) {
    return servers.stream().filter(seen -> roster.memberAt(seen.address()).isPresent());
  }

  /// Where writes are acknowledged by replicas, having them all comes before `replica-priority`.
  Optional<Sighting> successor() {
    Comparator<Sighting> byProgress = Comparator.comparing(this::progress);
    Comparator<Sighting> byPriority = Comparator.comparingInt(seen -> -seen.report().priority());
    Comparator<Sighting> byFitness =
        needsAcks()
            ? byProgress.thenComparing(byPriority)
            : Comparator.comparingInt((Sighting seen) -> -progress(seen).age())
                .thenComparing(this::wasInService)
                .thenComparing(byPriority)
                .thenComparing(byProgress);
    return servers.stream()
        .filter(seen -> !seen.report().loading() && seen.report().priority() > 0)
        .filter(seen -> progress(seen).isKnown() || restarted || shard.phase() == Phase.FORCING)
        .filter(seen -> !isIncumbent(seen) || shard.phase() == Phase.FAILING)
        .filter(seen -> wasInService(seen) || shard.phase() != Phase.SWITCHING)
        .max(
            Comparator.comparing(this::hasBeenHandedOver)
                .thenComparing(seen -> progress(seen).isKnown() || seen.report().hasKeys())
                .thenComparing(byFitness)
                .thenComparing(seen -> seen.report().isPrimary())
                .thenComparing(seen -> seen.address().equals(shard.primary().address()))
                .thenComparing(seen -> seen.report().runId(), Comparator.reverseOrder()));
  }

  /// Why the [#successor] may not be promoted; or empty.
  String obstacle() {
    Sighting best = successor().orElse(null);
    if (best == null) {
      return "no replica that has its data, and a priority above 0, can be reached";
    }
    if (shard.phase() == Phase.FORCING) {
      return "";
    }
    if (!isOriginalMember(best) && servers.stream().anyMatch(this::isReloading)) {
      return "a server is still loading its data";
    }
    if (incumbent()
        .filter(old -> !needsAcks() || progress(best).covers(progress(old)))
        .isPresent()) {
      return "";
    }
    return shard.rosters().stream()
        .map(roster -> obstacle(roster, best))
        .filter(reason -> !reason.isEmpty())
        .findFirst()
        .orElse("");
  }

  /// The first roster of a new primary.
  ///
  /// @param complete whether each must have all that the new primary has
  List<Roster.Member> standbysFor(Sighting chosen, boolean complete) {
    return servers.stream()
        .filter(seen -> !seen.report().runId().equals(chosen.report().runId()))
        .filter(seen -> seen.report().priority() > 0 && progress(seen).isKnown())
        .filter(seen -> seen.report().history().equals(chosen.report().history()))
        .filter(seen -> !complete || progress(seen).covers(progress(chosen)))
        .map(seen -> seen.report().asMemberAt(seen.address()))
        .toList();
  }

  private String obstacle(Roster roster, Sighting best) {
    if (restarted
        && roster.members().size() < roster.acks()
        && !shard.replicas().stream().allMatch(this::has)) {
      return "a server that cannot be reached may hold the only copy of a write";
    }
    if (roster.members().isEmpty()) {
      return restarted ? "" : "no replica was following it, so it may still be taking writes";
    }
    long compared = membersOf(roster).filter(seen -> progress(seen).isKnown()).count();
    boolean nothingToWaitFor =
        restarted
            && membersOf(roster).filter(seen -> !isReloading(seen)).count()
                == roster.members().size();
    if (compared < roster.membersToCompare() && !nothingToWaitFor) {
      return roster.membersToCompare()
          + " of the replicas "
          + roster.members().stream().map(Roster.Member::address).toList()
          + " must be compared, and "
          + compared
          + " can be";
    }
    return roster.acks() > 0
            && !membersOf(roster).allMatch(seen -> progress(best).covers(progress(seen)))
        ? "the most current replica may not be promoted"
        : "";
  }

  private boolean needsAcks() {
    return shard.rosters().stream().anyMatch(roster -> roster.acks() > 0);
  }

  private boolean isIncumbent(Sighting seen) {
    return seen.report().runId().equals(shard.primary().runId());
  }

  private boolean wasInService(Sighting seen) {
    return seen.address().equals(shard.primary().address())
        || shard.roster().memberAt(seen.address()).isPresent();
  }

  /// Whether it is loading a full sync, or its own files after a restart.
  private boolean isReloading(Sighting seen) {
    return seen.report().loading()
        && (seen.report().link() == Report.Link.SYNCING
            || (wasInService(seen) && !isOriginalMember(seen) && !isIncumbent(seen)));
  }

  /// After `FAILOVER` the primary follows this server, whose writes since then no [Progress] shows.
  private boolean hasBeenHandedOver(Sighting seen) {
    return seen.report().isPrimary()
        && incumbent()
            .map(Sighting::report)
            .filter(old -> !old.isPrimary() && old.history().equals(seen.report().history()))
            .isPresent();
  }

  /// Whether it has followed the primary without a restart.
  private boolean isOriginalMember(Sighting seen) {
    return shard.roster().members().contains(seen.report().asMemberAt(seen.address()));
  }

  private Progress progress(Sighting seen) {
    return Progress.of(seen.report(), shard.primary());
  }
}
