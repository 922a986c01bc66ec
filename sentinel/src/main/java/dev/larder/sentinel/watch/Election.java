package dev.larder.sentinel.watch;

import static java.util.Objects.requireNonNull;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Phase;
import dev.larder.sentinel.state.Roster;
import dev.larder.sentinel.state.Shard;
import dev.larder.server.supervision.Duty;
import dev.larder.server.supervision.Status;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Chooses a shard's next primary, which may be the one that it had.
///
/// The servers are fenced first, so that what they report is final. A choice then needs enough of
/// each roster to be sure of having every acknowledged write, and waits out the old primary's
/// leases.
final class Election {
  /// How long a planned failover lets the replicas catch up with a fenced primary.
  private static final long CATCH_UP_MILLIS = 700;

  /// How long a choice waits for a server that is slow, but not needed.
  private static final long PATIENCE_MILLIS = 300;

  /// How long a planned failover keeps a primary fenced while no replica will do.
  private static final long GIVE_UP_MILLIS = 3000;

  /// @param obstacle what keeps the election from ending, if it is more than a moment; or empty
  record Outcome(Optional<Shard> next, String obstacle) {
    static final Outcome WAIT = new Outcome(Optional.empty(), "");
  }

  private final Map<Address, Contact> contacts;
  private final Grants grants;
  private final long calledAt;
  private long begunAt = Contact.NEVER;

  Election(Map<Address, Contact> contacts, Grants grants, long calledAt) {
    this.contacts = contacts;
    this.grants = grants;
    this.calledAt = calledAt;
  }

  /// Why an election could not end if it were called now; or empty. Fencing the replicas in vain
  /// would stop a primary that only the sentinels cannot reach.
  static String obstacle(Shard shard, Map<Address, Contact> contacts) {
    return Field.ofReachable(shard, contacts.values()).obstacle();
  }

  /// Whether the replicas are to be fenced.
  boolean hasBegun() {
    return begunAt != Contact.NEVER;
  }

  Outcome decide(Shard shard, long now) {
    if (!hasBegun()) {
      if (shard.phase() != Phase.FAILING
          && now - calledAt < CATCH_UP_MILLIS
          && isCatchingUp(shard)) {
        return Outcome.WAIT;
      }
      begunAt = now;
    }
    Field field = stopped(shard, now);
    boolean patient = now - begunAt < PATIENCE_MILLIS;
    Optional<Sighting> incumbent = field.incumbent();
    if (shard.phase() == Phase.FAILING
        && incumbent.filter(seen -> seen.report().isPrimary()).isPresent()) {
      return appoint(shard, incumbent.get(), field);
    }
    if (patient
        && contacts.values().stream()
            .anyMatch(it -> it.ifReachable().isPresent() && !field.has(it.address()))) {
      return Outcome.WAIT;
    }
    String obstacle = field.obstacle();
    if (obstacle.isEmpty()) {
      return now >= leasesEndAt(shard, field)
          ? appoint(shard, field.successor().orElseThrow(), field)
          : Outcome.WAIT;
    }
    if (incumbent.isPresent() && now - begunAt >= GIVE_UP_MILLIS) {
      return appoint(shard, incumbent.get(), field);
    }
    return new Outcome(Optional.empty(), now - begunAt < GIVE_UP_MILLIS ? "" : obstacle);
  }

  private boolean isCatchingUp(Shard shard) {
    Contact primary = contact(shard.primary().address());
    if (primary.ifReachable().flatMap(seen -> seen.report().status()).isEmpty()) {
      return false;
    }
    Optional<Sighting> fenced = primary.since(shard).filter(seen -> isFenced(shard, seen));
    return fenced.isEmpty()
        || shard.replicas().stream()
            .flatMap(replica -> contact(replica).ifReachable().stream())
            .map(Sighting::report)
            .anyMatch(
                it -> it.link() == Report.Link.UP && it.offset() < fenced.get().report().offset());
  }

  /// A Redis server cannot be fenced. It stands still once no primary acknowledges writes.
  private Field stopped(Shard shard, long now) {
    long stillFrom = isPrimaryOutOfPlay(shard) ? begunAt : Math.max(begunAt, grants.endAt(shard));
    List<Sighting> stopped =
        contacts.values().stream()
            .filter(contact -> !contact.isFailing() && contact.silence(now) < PATIENCE_MILLIS)
            .flatMap(contact -> contact.since(shard).stream())
            .filter(
                seen ->
                    seen.report().status().isPresent()
                        ? isFenced(shard, seen)
                        : seen.askedAt() >= stillFrom)
            .toList();
    return new Field(shard, stopped, hasRestarted(shard));
  }

  /// A roster's lease needs every member, so it ends with the promise of any that is fenced.
  private long leasesEndAt(Shard shard, Field field) {
    if (isPrimaryOutOfPlay(shard)) {
      return Contact.NEVER;
    }
    long endAt = grants.endAt(shard);
    for (Roster roster : shard.rosters()) {
      long lastReadAt =
          field.membersOf(roster).mapToLong(Election::lastReadAt).min().orElse(Contact.NEVER);
      endAt = Math.max(endAt, lastReadAt + Grants.millisToOutlast(roster));
    }
    return endAt;
  }

  private static long lastReadAt(Sighting seen) {
    return seen.report()
        .status()
        .map(status -> seen.heardAt() - status.silence())
        .orElse(Contact.NEVER);
  }

  private boolean isPrimaryOutOfPlay(Shard shard) {
    return hasRestarted(shard) || primary(shard).filter(seen -> isFenced(shard, seen)).isPresent();
  }

  private boolean hasRestarted(Shard shard) {
    return primary(shard)
        .filter(seen -> !seen.report().runId().equals(shard.primary().runId()))
        .isPresent();
  }

  private Optional<Sighting> primary(Shard shard) {
    return contact(shard.primary().address()).since(shard);
  }

  private static boolean isFenced(Shard shard, Sighting seen) {
    return seen.report()
        .status()
        .filter(it -> it.duty() == Duty.FENCED && it.version() == shard.version())
        .isPresent();
  }

  private static Outcome appoint(Shard shard, Sighting chosen, Field field) {
    Optional<Status> status = chosen.report().status();
    int acks = status.map(Status::acks).orElse(0);
    long leaseMillis = status.isPresent() ? shard.options().leaseMillis() : 0;
    Shard next =
        shard.edit(
            draft -> {
              draft.epoch++;
              draft.phase = Phase.PROMOTING;
              draft.replicas.add(draft.primary.address());
              draft.primary = chosen.report().asPrimaryAt(chosen.address());
              draft.rosters.clear();
              draft.rosters.add(
                  new Roster(
                      draft.version, leaseMillis, acks, field.standbysFor(chosen, acks > 0)));
            });
    return new Outcome(Optional.of(next), "");
  }

  private Contact contact(Address server) {
    return requireNonNull(contacts.get(server));
  }
}
