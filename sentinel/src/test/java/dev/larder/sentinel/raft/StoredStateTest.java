package dev.larder.sentinel.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.sentinel.state.Address;
import dev.larder.sentinel.state.Ledger;
import dev.larder.sentinel.state.Shard;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class StoredStateTest {
  private static final Path FIRST = Path.of("src/test/resources/state/0.1");

  /// The folder is as a sentinel of version 0.1 left it in a crash: a snapshot has the shard and
  /// the slot map, and Ratis's log a later change to each. Never write it anew.
  @Test
  @Timeout(120)
  void theFirstVersionsFolderStillOpensAndTakesChanges(@TempDir Path dir) throws Exception {
    Path folder = dir.resolve("state");
    copy(FIRST, folder);
    var self = new Peer(new Address("127.0.0.1", 26379), 0);
    var seat =
        new Seat(self, InetAddress.getLoopbackAddress(), List.of(self), folder, Optional.empty());
    try (var group = new Group(seat, Map::of, () -> {})) {
      while (!group.consensus().leading()) {
        Thread.sleep(10);
      }
      Ledger ledger = group.consensus().ledger();
      Shard shop = ledger.find("shop").orElseThrow();
      assertThat(shop.servers()).containsExactly(new Address("a", 1), new Address("b", 2));
      assertThat(shop.options().credentials()).containsExactly("secret");
      assertThat(ledger.slotMap().problem()).isEqualTo("no room");
      assertThat(ledger.slotMap().shard("shop").slots()).hasToString("0-16383");
      assertThat(group.propose(shop.edit(draft -> draft.epoch++))).isTrue();
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    try (var files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
  }
}
