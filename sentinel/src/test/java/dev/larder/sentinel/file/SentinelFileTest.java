package dev.larder.sentinel.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.sentinel.Sentinel;
import dev.larder.sentinel.raft.Seat;
import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Ledger;
import dev.larder.sentinel.state.Options;
import dev.larder.sentinel.state.Shard;
import dev.larder.server.LarderServer;
import dev.larder.server.config.Arguments;
import dev.larder.server.config.ConfigFile;
import dev.larder.server.settings.ServerSettings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SentinelFileTest {
  @Test
  void readsWhatRedisShipsAndWrites() {
    Arguments arguments =
        Arguments.parse(List.of("src/test/resources/rewritten.conf"), () -> new byte[0]);
    assertThat(Sentinel.configure(LarderServer.builder(), arguments).get("port"))
        .isEqualTo("26379");
    Monitor monitor = new SentinelFile(arguments.directives()).monitor("mymaster").orElseThrow();
    assertThat(monitor.replicas()).containsExactly(new Address("127.0.0.1", 6380));
    assertThat(monitor.options().credentials()).containsExactly("watcher", "pass word");
    assertThat(monitor.options().renamed("CONFIG")).isEqualTo("GUESSME");
    assertThat(monitor.options().downAfterMillis()).isEqualTo(5000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          sentinel monitor b localhost 6379               | it takes NAME HOST PORT QUORUM
          sentinel monitor b localhost 0 2                | Invalid port number
          sentinel monitor a other 6379 2                 | the same name or address
          sentinel down-after-miliseconds a 5             | Did you mean 'down-after-milliseconds'?
          sentinel down-after-milliseconds a 5s           | couldn't be parsed into an integer
          sentinel down-after-milliseconds a 5 # short    | A comment must stand on a line of its own
          sentinel auth-pass b secret                     | no 'sentinel monitor' line has the name 'b'
          sentinel peers localhost                        | is not HOST:PORT
          sentinel peers localhost:1 localhost:1@5        | each member's HOST:PORT once
          sentinel peers localhost:60000                  | Add @RAFTPORT
          """)
  void namesTheLineAtFault(String line, String cause) {
    assertThatThrownBy(() -> read("sentinel monitor a localhost 1 2\n" + line))
        .hasMessageStartingWith("sentinel.conf, line 2: ")
        .hasMessageContaining(cause)
        .hasMessageNotContaining("secret");
  }

  @Test
  void findsItselfAmongThePeers() throws IOException {
    Seat seat =
        read("sentinel peers 127.0.0.1:1 127.0.0.1:6379@5 [::1]:2")
            .seat(new ServerSettings(), Optional.empty());
    assertThat(seat.self()).hasToString("127.0.0.1:6379@5");
    assertThat(seat.founders().getLast()).hasToString("[::1]:2@10002");
    assertThatThrownBy(
            () -> read("sentinel peers 127.0.0.1:1").seat(new ServerSettings(), Optional.empty()))
        .hasMessageContaining("must name this sentinel once");
  }

  @Test
  void raftLeavesLoopbackOnlyUnderMutualTls() {
    SentinelFile file = read("sentinel peers 127.0.0.1:6379 192.0.2.1:26379");
    assertThatThrownBy(() -> file.seat(new ServerSettings(), Optional.empty()))
        .hasMessageContaining("need mutual TLS");
  }

  @Test
  void aRestartAppliesOnlyWhatWasEditedInTheFile() {
    String first = "sentinel monitor a localhost 1 2\nsentinel parallel-syncs a 3\n";
    Shard shard = amended(first, Ledger.EMPTY).orElseThrow();
    var ledger =
        Ledger.of(
            List.of(
                shard.edit(
                    draft -> draft.options = draft.options.with(Options.QUORUM, List.of("3")))));
    assertThat(amended(first, ledger)).isEmpty();

    Shard edited =
        amended("sentinel monitor a elsewhere 1 2\nsentinel failover-timeout a 7", ledger)
            .orElseThrow();
    assertThat(edited.options().given()).isEqualTo(Map.of("quorum", "3", "failover-timeout", "7"));
    assertThat(edited.primary()).isEqualTo(shard.primary());
  }

  private static Optional<Shard> amended(String text, Ledger ledger) {
    return read(text).monitor("a").orElseThrow().amend(ledger);
  }

  private static SentinelFile read(String text) {
    return new SentinelFile(new ConfigFile().read("sentinel.conf", text).directives());
  }
}
