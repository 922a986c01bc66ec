package dev.larder.sentinel.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Ledger;
import dev.larder.sentinel.state.Options;
import dev.larder.sentinel.state.Primary;
import dev.larder.sentinel.state.Shard;
import dev.larder.server.cluster.map.Identity;
import dev.larder.server.cluster.map.Report;
import dev.larder.server.cluster.map.Report.Stage;
import dev.larder.server.cluster.map.SlotMap;
import dev.larder.server.cluster.map.SlotSet;
import dev.larder.server.settings.HostAndPort;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// A move from `a` to `b`, whose primaries have the run ids `a` and `b`.
class PlannerTest {
  private final Map<String, Optional<Report>> reports = new HashMap<>();
  private final Planner planner =
      new Planner(
          node ->
              Optional.ofNullable(reports.get(node.host()))
                  .map(report -> new Planner.News(report, report.isEmpty())));
  private final List<SlotMap.Shard> shards =
      List.of(mapped("a").withSlots(SlotSet.ALL), mapped("b"));
  private SlotMap map = SlotMap.NONE.beginning(shards, Balance.moves(shards, _ -> true));

  @Test
  void switchesOnlyWhenBothEndsAreReady() {
    say("a", "a-0", Stage.READY);
    say("b", "b-0", Stage.COPYING);
    assertThat(step()).isFalse();
    say("b", "b-0", Stage.READY);
    assertThat(step()).isTrue();
    assertThat(map.shard("b").slots()).hasToString("8192-16383");
    assertThat(map.moves()).isEmpty();
  }

  @Test
  void beginsAgainAfterAChangeOfRoleOrWithoutAnEnd() {
    say("a", "a-0", Stage.READY);
    say("b", "b-2", Stage.READY);
    assertThat(step() && map.attempt() == 2).isTrue();
    assertThat(step()).as("readiness for an earlier attempt counts for nothing").isFalse();
    say("a", "a-0", Stage.READY);
    reports.put("b", Optional.empty());
    assertThat(step() && map.shard("b").primary().down()).isTrue();
    assertThat(step() && map.attempt() == 4).isTrue();
    assertThat(map.shard("a").slots()).isEqualTo(SlotSet.ALL);
  }

  @Test
  void aTargetIsRidOfHalfAMoveOnceTheSourceIsDown() {
    say("b", "b-0", Stage.COPYING);
    reports.put("a", Optional.empty());
    assertThat(step() && map.attempt() == 1).isTrue();
    assertThat(step() && map.attempt() == 3).isTrue();
    assertThat(step()).as("the next attempt waits for the source").isFalse();
  }

  @Test
  void confirmsNoRestartedPrimaryThatTheSentinelsHaveNotChosen() {
    say("a", "restarted-0", Stage.COPYING);
    assertThat(step()).isFalse();
  }

  @Test
  void givesUpAfterThreeFailures() {
    for (int failures = 0; failures < 3; failures++) {
      assertThat(map.moves()).hasSize(1);
      say("a", "a-0", Stage.FAILED);
      step();
    }
    assertThat(map.moves()).isEmpty();
    assertThat(SlotMap.parse(map.spelled()).problem()).isEqualTo("no room");
  }

  @Test
  void balancesAnyNumberOfShards() {
    List<SlotMap.Shard> all =
        Balance.dealt(IntStream.range(0, 200).mapToObj(n -> mapped("s" + n)).toList());
    assertThat(Balance.moves(all, _ -> true)).isEmpty();
    List<SlotMap.Move> moves = Balance.moves(all, shard -> !shard.name().equals("s7"));
    assertThat(moves.stream().map(SlotMap.Move::slots).reduce(SlotSet.NONE, SlotSet::plus))
        .isEqualTo(all.get(7).slots());
  }

  private void say(String node, String tenure, Stage stage) {
    var transfer = new Report.Transfer(map.attempt(), stage, 0, "no room");
    reports.put(
        node,
        Optional.of(
            new Report(
                new Identity(node, tenure, "", 0, 0, ""), true, "", map.epoch(), 0, 0, transfer)));
  }

  private boolean step() {
    Optional<SlotMap> next =
        planner.next(new Ledger(Map.of("a", watched("a"), "b", watched("b")), map));
    map = next.orElse(map);
    return next.isPresent();
  }

  private static Shard watched(String name) {
    var address = new Address(name, 1);
    return Shard.at(name, name, address, Options.NONE)
        .edit(draft -> draft.primary = new Primary(address, name, List.of()));
  }

  private static SlotMap.Shard mapped(String name) {
    return new SlotMap.Shard(
        name,
        SlotSet.NONE,
        List.of(
            new SlotMap.Node(
                new Identity(name, name + "-0", "", 0, 0, ""), new HostAndPort(name, 1), false)));
  }
}
