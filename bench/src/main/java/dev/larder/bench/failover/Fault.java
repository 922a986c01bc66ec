package dev.larder.bench.failover;

import dev.larder.bench.harness.Machine;
import java.time.Duration;
import java.util.List;

/// What can befall a whole fleet, and what must follow before it is healed.
public enum Fault {
  KILL_PRIMARY,
  FREEZE_PRIMARY,
  CUT_OFF_PRIMARY,
  CUT_OFF_PRIMARY_WITH_REPLICA,
  CUT_OFF_PRIMARY_WITH_LEADER,
  RESTART_PRIMARY,
  KILL_REPLICA,
  KILL_LEADER,
  FREEZE_SENTINELS,
  PLANNED_FAILOVER;

  public void inflict(Fleet fleet, Writers writers) {
    Node primary = fleet.primary();
    Node replica =
        fleet.servers().stream()
            .filter(server -> !server.equals(primary))
            .findFirst()
            .orElseThrow();
    Duration beyondLease = Duration.ofMillis(2L * fleet.downAfterMillis());
    switch (this) {
      case KILL_PRIMARY -> primary.kill();
      case FREEZE_PRIMARY -> primary.freeze();
      case CUT_OFF_PRIMARY -> primary.side = 1;
      case CUT_OFF_PRIMARY_WITH_REPLICA -> List.of(primary, replica).forEach(node -> node.side = 1);
      case CUT_OFF_PRIMARY_WITH_LEADER ->
          List.of(primary, leader(fleet)).forEach(node -> node.side = 1);
      case RESTART_PRIMARY -> {
        primary.kill();
        primary.heal();
      }
      case KILL_REPLICA -> replica.kill();
      case KILL_LEADER -> leader(fleet).kill();
      case FREEZE_SENTINELS -> fleet.sentinels().forEach(Node::freeze);
      case PLANNED_FAILOVER ->
          fleet.await(
              "a sentinel's consent",
              () -> leader(fleet).ask("SENTINEL", "FAILOVER", Fleet.NAME).isPresent());
    }
    switch (this) {
      case KILL_PRIMARY,
          FREEZE_PRIMARY,
          CUT_OFF_PRIMARY,
          CUT_OFF_PRIMARY_WITH_LEADER,
          RESTART_PRIMARY ->
          fleet.await("a new primary after " + this, () -> fleet.writesElsewhereThan(primary));
      case KILL_REPLICA, KILL_LEADER, FREEZE_SENTINELS, PLANNED_FAILOVER -> {
        Machine.sleep(beyondLease);
        writers.awaitWrite("after " + this);
      }
      // Whether it fails over depends on min-replicas-to-ack.
      case CUT_OFF_PRIMARY_WITH_REPLICA -> Machine.sleep(beyondLease.plusSeconds(1));
    }
    fleet.heal();
    writers.awaitWrite("once " + this + " has ended");
  }

  private static Node leader(Fleet fleet) {
    return fleet.sentinels().stream()
        .filter(sentinel -> sentinel.info("raft_role").equals("leader"))
        .findFirst()
        .orElse(fleet.sentinels().getFirst());
  }
}
