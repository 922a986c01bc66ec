package dev.larder.sentinel.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Options;
import dev.larder.sentinel.state.Phase;
import dev.larder.sentinel.state.Primary;
import dev.larder.sentinel.state.Roster;
import dev.larder.sentinel.state.Shard;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// Elections that the simulation cannot reach, since its servers load at once and have no operator.
class FieldTest {
  private static final String EMPTY = "run_id:new role:master master_replid:other";
  private static final String FOLLOWING = " role:slave master_replid:old master_repl_offset:50";
  private static final String LOADING = " role:slave loading:1 master_sync_in_progress:1";

  @Test
  void anEmptyPrimaryWaitsForAReplicaThatIsLoadingItsFirstSync() {
    var field =
        new Field(shard(0, 0), List.of(server(1, EMPTY), server(2, "run_id:2" + LOADING)), true);

    assertThat(field.obstacle()).isEqualTo("a server is still loading its data");
  }

  @Test
  void aReplicaThatIsLoadingMayHoldTheOnlyCopyOfAnAcknowledgedWrite() {
    List<Sighting> servers =
        List.of(
            server(1, EMPTY), server(2, "run_id:2" + FOLLOWING), server(3, "run_id:3" + LOADING));

    assertThat(new Field(shard(1, 2), servers, true).obstacle()).contains("must be compared");
    assertThat(new Field(shard(0, 2), servers, true).obstacle()).isEmpty();
  }

  @Test
  void theServerThatFailoverHasMadePrimaryStaysSoWhateverItsPriority() {
    String branched = " master_replid:next master_replid2:old second_repl_offset:51";
    Sighting heir = server(2, "run_id:2 role:master master_repl_offset:90" + branched);
    List<Sighting> servers =
        List.of(
            server(1, "run_id:1 role:slave master_repl_offset:90" + branched),
            heir,
            server(3, "run_id:3 slave_priority:1" + FOLLOWING));

    assertThat(new Field(shard(1, 2), servers, false).successor()).contains(heir);
  }

  /// The primary was on port 1, and relied on the replicas from port 2 on.
  private static Shard shard(int acks, int replicas) {
    List<Roster.Member> members =
        IntStream.range(2, 2 + replicas).mapToObj(n -> new Roster.Member(at(n), "" + n)).toList();
    return Shard.at("shop", "id", at(1), Options.NONE)
        .edit(
            draft -> {
              draft.phase = Phase.FAILING;
              draft.primary = new Primary(at(1), "1", List.of("old"));
              draft.rosters.set(0, new Roster(1, 800, acks, members));
            });
  }

  private static Sighting server(int port, String fields) {
    Report report = Report.parse((fields + " supervision:duty=fenced").replace(' ', '\n'));
    return new Sighting(at(port), report, 2, true, 0, 0);
  }

  private static Address at(int port) {
    return new Address("host", port);
  }
}
