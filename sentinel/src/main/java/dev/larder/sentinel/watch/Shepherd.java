package dev.larder.sentinel.watch;

import static java.util.Objects.requireNonNull;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Shard;
import dev.larder.server.supervision.Duty;
import dev.larder.server.supervision.Order;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Points every other server of a shard at its primary.
final class Shepherd {
  /// A replica that was repointed takes up one of `parallel-syncs` this long, even if it cannot
  /// connect.
  private static final long CONNECT_MILLIS = 1000;

  private final World world;
  private final Map<Address, Contact> contacts;
  private final Map<Address, Long> strayingSince = new HashMap<>();
  private final Map<Address, Long> repointedAt = new HashMap<>();

  Shepherd(World world, Map<Address, Contact> contacts) {
    this.world = world;
    this.contacts = contacts;
  }

  void forget() {
    strayingSince.clear();
    repointedAt.clear();
  }

  /// A stray is repointed only if, since it was first seen, both the primary and this member's
  /// leadership have been confirmed. Else it might be the rightful primary.
  List<Instruction> instruct(Shard shard, Sighting server, long confirmedAt) {
    Sighting primary = soundPrimary(shard).orElse(null);
    Report report = server.report();
    if (primary == null || report.runId().equals(shard.primary().runId())) {
      return List.of();
    }
    if (follows(server, primary)) {
      strayingSince.remove(server.address());
      boolean informed =
          report
              .status()
              .map(it -> it.duty() == Duty.FOLLOWING && it.version() == shard.version())
              .orElse(true);
      return informed
          ? List.of()
          : List.of(follow(shard, server, report.following().orElseThrow()));
    }
    long since = strayingSince.computeIfAbsent(server.address(), _ -> server.heardAt());
    if (Math.min(primary.askedAt(), confirmedAt) < since
        || !hasRoomToSync(shard, server.address())) {
      return List.of();
    }
    Long before = repointedAt.put(server.address(), world.now());
    if (before == null || (server.obeyed() && server.heardAt() >= before)) {
      world.announce(
          Event.about(
              report.isPrimary() ? "+convert-to-slave" : "+fix-slave-config",
              shard,
              server.address()));
    }
    strayingSince.put(server.address(), world.now());
    return List.of(follow(shard, server, primary.address()), new Instruction.Remember());
  }

  private Optional<Sighting> soundPrimary(Shard shard) {
    return requireNonNull(contacts.get(shard.primary().address()))
        .ifReachable()
        .filter(seen -> seen.obeyed() && seen.report().isPrimary())
        .filter(seen -> seen.report().asPrimaryAt(seen.address()).equals(shard.primary()));
  }

  /// A replica may know its primary by another name than the sentinels do.
  private static boolean follows(Sighting server, Sighting primary) {
    Report report = server.report();
    return report.status().filter(status -> status.duty() == Duty.FENCED).isEmpty()
        && (report.following().equals(Optional.of(primary.address()))
            || (report.link() != Report.Link.DOWN
                && primary.report().replicas().containsKey(server.address())));
  }

  private static Instruction follow(Shard shard, Sighting server, Address primary) {
    return server.report().status().isEmpty()
        ? new Instruction.ReplicaOf(Optional.of(primary))
        : Steward.sealed(
            shard,
            server,
            new Order.Follow(
                primary.host(), primary.port(), shard.primary().histories().getFirst()));
  }

  private boolean hasRoomToSync(Shard shard, Address server) {
    repointedAt.keySet().retainAll(shard.replicas());
    long syncing =
        repointedAt.entrySet().stream()
            .filter(
                other ->
                    !other.getKey().equals(server)
                        && isSyncing(shard, other.getKey(), other.getValue()))
            .count();
    return syncing < shard.options().parallelSyncs();
  }

  private boolean isSyncing(Shard shard, Address server, long since) {
    long elapsed = world.now() - since;
    Optional<Sighting> seen = requireNonNull(contacts.get(server)).ifReachable();
    return seen.isPresent()
        && switch (seen.get().report().link()) {
          case UP -> seen.get().askedAt() < since;
          case SYNCING -> elapsed < shard.options().failoverTimeoutMillis();
          case DOWN -> elapsed < CONNECT_MILLIS;
        };
  }
}
