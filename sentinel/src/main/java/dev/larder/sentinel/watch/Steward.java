package dev.larder.sentinel.watch;

import static java.util.Objects.requireNonNull;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Phase;
import dev.larder.sentinel.state.Primary;
import dev.larder.sentinel.state.Shard;
import dev.larder.server.supervision.Order;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The leader's part for one shard, in one term: it decides the next version, and tells each server
/// what the present one asks of it.
final class Steward {
  private static final long LEAST_TRUST_MILLIS = 1000;

  private final World world;
  private final Council council;
  private final Map<Address, Contact> contacts;
  private final long term;
  private final Grants grants;
  private final Enrolment enrolment;
  private final Shepherd shepherd;
  private Phase phase = Phase.SERVING;
  private long phaseSince;
  private Election election;
  private String obstacle = "";

  Steward(World world, Council council, Map<Address, Contact> contacts) {
    this.world = world;
    this.council = council;
    this.contacts = contacts;
    term = council.consensus().term();
    phaseSince = world.now();
    grants = new Grants(phaseSince);
    enrolment = new Enrolment(contacts);
    shepherd = new Shepherd(world, contacts);
    election = new Election(contacts, grants, phaseSince);
  }

  long term() {
    return term;
  }

  Optional<Shard> decide(Shard shard, boolean agreedDown) {
    long now = world.now();
    notePhase(shard);
    if (!isInCharge(shard)) {
      return Optional.empty();
    }
    if (shard.phase().isElecting()) {
      Election.Outcome outcome = election.decide(shard, now);
      noteObstacle(shard, outcome.obstacle());
      return outcome.next();
    }
    Contact primary = requireNonNull(contacts.get(shard.primary().address()));
    if (agreedDown) {
      String reason = Election.obstacle(shard, contacts);
      noteObstacle(shard, reason);
      return reason.isEmpty() ? depose(shard) : Optional.empty();
    }
    obstacle = "";
    return primary.since(shard).flatMap(seen -> decideOn(shard, seen, now));
  }

  List<Instruction> instruct(Shard shard, Contact contact) {
    notePhase(shard);
    Sighting seen = contact.last().orElse(null);
    if (seen == null || !shard.primary().hasBeenSeen() || !isInCharge(shard)) {
      return List.of();
    }
    boolean isPrimary = contact.address().equals(shard.primary().address());
    if (shard.phase().isElecting()) {
      boolean fences = seen.report().status().isPresent() && (isPrimary || election.hasBegun());
      return fences ? List.of(sealed(shard, seen, new Order.Fence())) : List.of();
    }
    if (isPrimary) {
      return seen.report().runId().equals(shard.primary().runId()) ? lead(shard, seen) : List.of();
    }
    return shard.phase() == Phase.SERVING
        ? shepherd.instruct(shard, seen, council.confirmedAt())
        : List.of();
  }

  static Instruction sealed(Shard shard, Sighting server, Order order) {
    return new Instruction.Sealed(
        new Order.Seal(shard.id(), shard.version(), server.report().runId()), order);
  }

  private Optional<Shard> decideOn(Shard shard, Sighting seen, long now) {
    Report report = seen.report();
    if (!shard.primary().hasBeenSeen()) {
      return Optional.of(shard.edit(draft -> meet(draft, seen)));
    }
    if (!report.runId().equals(shard.primary().runId())) {
      return depose(shard);
    }
    if (shard.phase() == Phase.SERVING) {
      return report.isPrimary() ? enrolment.decide(shard, seen, now) : depose(shard);
    }
    if (report.isPrimary()) {
      return Optional.of(
          shard.edit(
              draft -> {
                draft.phase = Phase.SERVING;
                draft.primary = report.asPrimaryAt(seen.address());
                draft.announced = seen.address();
              }));
    }
    return now - phaseSince > shard.options().failoverTimeoutMillis()
        ? depose(shard)
        : Optional.empty();
  }

  /// A file from before a failover names a server that is now a replica, and that knows the way.
  private static void meet(Shard.Draft draft, Sighting seen) {
    draft.replicas.add(seen.address());
    draft.primary =
        seen.report()
            .following()
            .map(Primary::unseen)
            .orElse(seen.report().asPrimaryAt(seen.address()));
    draft.announced = draft.primary.address();
  }

  private static Optional<Shard> depose(Shard shard) {
    return Optional.of(shard.edit(draft -> draft.phase = Phase.FAILING));
  }

  private List<Instruction> lead(Shard shard, Sighting seen) {
    var instructions = new ArrayList<Instruction>();
    boolean promotes = shard.phase() == Phase.PROMOTING && !seen.report().isPrimary();
    if (seen.report().status().isPresent()) {
      long grantedAt = grants.grant(seen, council.confirmedAt());
      instructions.add(sealed(shard, seen, new Order.Lead(grantedAt, shard.roster().terms())));
    } else if (promotes) {
      instructions.add(new Instruction.ReplicaOf(Optional.empty()));
    }
    if (promotes) {
      instructions.add(new Instruction.Remember());
    }
    return instructions;
  }

  /// A leader that was cut off or frozen does not know at once that it has been replaced.
  private boolean isInCharge(Shard shard) {
    long trustMillis = Math.max(LEAST_TRUST_MILLIS, shard.options().downAfterMillis() / 2);
    return world.now() - council.confirmedAt() <= trustMillis;
  }

  private void notePhase(Shard shard) {
    if (shard.phase() != phase) {
      phase = shard.phase();
      phaseSince = world.now();
      election = new Election(contacts, grants, phaseSince);
      enrolment.forget();
      shepherd.forget();
    }
  }

  private void noteObstacle(Shard shard, String reason) {
    if (!reason.isEmpty() && !reason.equals(obstacle)) {
      obstacle = reason;
      world.announce(Event.aboutPrimary("-failover-abort-no-good-slave", shard));
      world.warn(shard.name() + " cannot fail over yet: " + reason);
    }
  }
}
