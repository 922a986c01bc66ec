package dev.larder.sentinel.watch;

import static dev.larder.sentinel.watch.Simulation.DOWN_AFTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.sentinel.state.Phase;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// `-Dseeds=N` tries more random faults, and `-Dseed=N` starts elsewhere.
class SimulationTest {
  @Test
  void aSilentPrimaryIsReplacedSoonAfterItCountsAsDown() {
    var group = new Simulation(1, 2, 0);
    SimulatedServer old = group.primary();
    old.frozen = true;
    assertThat(group.nextWrite(5000).orElseThrow()).isBetween((long) DOWN_AFTER, DOWN_AFTER + 400L);
    group.settle();
    assertThat(old.following).isEqualTo(group.primary().address);
    assertThat(group.sentinels)
        .allSatisfy(
            it ->
                assertThat(it.events)
                    .containsOnlyOnce(
                        "+switch-master shop host 1 " + group.primary().address.spaced()));
  }

  @Test
  void aPrimaryThatStaysDeadDoesNotFillTheLog() {
    var group = new Simulation(1, 1, 0);
    group.primary().frozen = true;
    group.network.runFor(20 * DOWN_AFTER);
    assertThat(group.leader.events).filteredOn(it -> it.startsWith("+convert-to-slave")).hasSize(1);
  }

  @Test
  void losingEverySentinelStopsNoWrite() {
    var group = new Simulation(2, 2, 1);
    group.sentinels.forEach(sentinel -> sentinel.frozen = true);
    for (int i = 0; i < 200; i++) {
      assertThat(group.nextWrite(300)).isPresent();
    }
    group.settle();
    assertThat(group.shard().epoch()).isZero();
  }

  @Test
  void losingEveryReplicaStopsNoWrite() {
    var group = new Simulation(3, 2, 0);
    group.replicas().forEach(replica -> replica.frozen = true);
    for (int i = 0; i < 200; i++) {
      assertThat(group.nextWrite(100)).isPresent();
    }
  }

  @Test
  void aPrimaryThatOnlyTheSentinelsCannotReachStopsBeforeItIsReplaced() {
    var group = new Simulation(4, 1, 0);
    SimulatedServer old = group.primary();
    old.answersSentinels = false;
    group.network.runFor(4000);
    assertThat(group.primary()).isNotSameAs(old);
    assertThat(group.nextWrite(100)).isPresent();
  }

  @ParameterizedTest
  @CsvSource({"0, true", "1, false"})
  void aPrimaryThatIsCutOffWithOneOfTwoReplicas(int acks, boolean isReplaced) {
    var group = new Simulation(5, 2, acks);
    SimulatedServer old = group.primary();
    old.side = 1;
    group.replicas().getFirst().side = 1;
    group.network.runFor(4000);
    assertThat(group.primary() != old).isEqualTo(isReplaced);
    assertThat(group.nextWrite(500).isPresent()).isEqualTo(isReplaced);
    group.settle();
    assertThat(group.lost().isEmpty()).isEqualTo(!isReplaced);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPrimaryThatRestartsEmptyWipesNoReplica(boolean keptItsFolder) {
    var group = new Simulation(6, 2, 1);
    SimulatedServer old = group.primary();
    old.restartEmpty(keptItsFolder);
    assertThat(group.nextWrite(DOWN_AFTER * 2)).isPresent();
    assertThat(group.primary()).isNotSameAs(old);
    group.settle();
    assertThat(group.lost()).isEmpty();
  }

  @Test
  void anEmptyPrimaryWaitsForTheOnlyServerThatHasTheData() {
    var group = new Simulation(10, 1, 1);
    group.primary().side = 1;
    group.network.runFor(3000);
    group.primary().restartEmpty(true);
    group.network.runFor(3000);
    group.settle();
    assertThat(group.lost()).isEmpty();
  }

  @Test
  void aLonePrimaryThatRestartsIsConfirmed() {
    var group = new Simulation(7, 0, 0);
    group.primary().restartEmpty(true);
    assertThat(group.nextWrite(2 * DOWN_AFTER)).isPresent();
  }

  @Test
  void aPlannedFailoverFollowsPrioritiesAndLosesNothing() {
    var group = new Simulation(8, 3, 0);
    group.servers.get(1).priority = 0;
    group.servers.get(2).priority = 50;
    group.settle();
    group.commit(group.leader, group.shard().edit(draft -> draft.phase = Phase.SWITCHING));
    group.settle();
    assertThat(group.primary()).isSameAs(group.servers.get(2));
    assertThat(group.lost()).isEmpty();
  }

  @Test
  void anOperatorCanForceWhatWouldRiskAWrite() {
    var group = new Simulation(9, 2, 1);
    SimulatedServer survivor = group.replicas().getFirst();
    group.servers.forEach(server -> server.frozen = server != survivor);
    group.network.runFor(4000);
    assertThat(group.shard().epoch()).isZero();
    group.commit(group.leader, group.shard().edit(draft -> draft.phase = Phase.FORCING));
    group.network.runFor(2000);
    assertThat(group.shard().announced()).isEqualTo(survivor.address);
  }

  static LongStream seeds() {
    long first = Long.getLong("seed", 0);
    return LongStream.range(first, first + Long.getLong("seeds", 9));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void randomFaultsSplitNoBrainAndLoseNoAcknowledgedWrite(long seed) {
    int replicas = 1 + (int) (seed % 3);
    int acks = (int) (seed / 3 % Math.min(3, replicas + 1));
    var group = new Simulation(seed, replicas, acks);
    SplittableRandom random = group.network.random;
    for (int episode = 0; episode < 4; episode++) {
      // A write is on one server more than `acks`, so only that many may lose their memory at once.
      int wipes = Math.max(1, acks);
      for (int faults = random.nextInt(1, 5); faults > 0; faults--) {
        wipes -= injure(group, random, wipes > 0) ? 1 : 0;
        group.network.runFor(
            random.nextBoolean() ? random.nextInt(2500) : DOWN_AFTER + random.nextInt(250));
      }
      group.settle();
      if (acks > 0 && !group.lost().isEmpty()) {
        throw group.failure(
            "Lost " + group.lost().size() + " writes from " + group.lost().getFirst());
      }
    }
  }

  /// Tells whether a server lost its data.
  private static boolean injure(Simulation group, SplittableRandom random, boolean mayWipe) {
    List<Network.Node> nodes = group.nodes();
    Network.Node any = nodes.get(random.nextInt(nodes.size()));
    Network.Node victim =
        List.of(group.primary(), group.primary(), group.leader, any).get(random.nextInt(4));
    int kind = random.nextInt(7);
    group.trace.add(group.network.now + " FAULT " + kind + " on " + victim.address);
    switch (kind) {
      case 0 -> victim.frozen = !victim.frozen;
      case 1 -> victim.side = 1;
      case 2 -> nodes.forEach(node -> node.side = random.nextInt(2));
      case 3 -> {
        group.primary().side = 2;
        (random.nextBoolean() ? group.leader : any).side = 2;
      }
      case 4 -> nodes.forEach(node -> node.side = 0);
      case 5 -> {
        if (group.shard().phase() == Phase.SERVING) {
          group.commit(group.leader, group.shard().edit(draft -> draft.phase = Phase.SWITCHING));
        }
      }
      default -> {
        if (victim instanceof SimulatedSentinel sentinel) {
          sentinel.restart();
        } else if (mayWipe) {
          ((SimulatedServer) victim).restartEmpty(true);
          return true;
        }
      }
    }
    return false;
  }
}
