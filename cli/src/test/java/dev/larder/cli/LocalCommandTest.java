package dev.larder.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class LocalCommandTest {
  @ParameterizedTest
  @CsvSource({
    "--shard 3, no setting named 'shard'",
    "3, '''3'' is out of place'",
    "--down-after-milliseconds 0, at least 1",
    "--shards 3, Cannot listen on port"
  })
  void aMistakeDoesNotClaimTheFolder(String words, String reason, @TempDir Path folder)
      throws IOException {
    try (var taken = takePort()) {
      var local = CommandLine.populateCommand(new LocalCommand(), words.split(" ", -1));
      local.port = taken.getLocalPort();
      local.dir = folder;
      assertThatThrownBy(local::call).hasMessageContaining(reason);
      assertThat(folder).isEmptyDirectory();
    }
  }

  /// One that is low enough for a sentinel, whose Raft port is 10,000 higher.
  private static ServerSocket takePort() throws IOException {
    while (true) {
      var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
      if (socket.getLocalPort() < 55_000) {
        return socket;
      }
      socket.close();
    }
  }
}
