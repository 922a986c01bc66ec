package dev.larder.server.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.resp.RespClient;
import dev.larder.server.LarderServer;
import dev.larder.server.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessTest {
  @TempDir Path folder;

  @Test
  void shutdownStopsOnlyTheServerAndRemovesItsFiles() {
    try (var larder =
        new TestServer(
            builder ->
                builder
                    .set("dir", folder.toString())
                    .set("pidfile", "pid")
                    .set("unixsocket", "socket"))) {
      assertThat(folder.resolve("pid")).hasContent("" + ProcessHandle.current().pid());
      assertThat(folder.resolve("socket")).exists();
      RespClient client = larder.connect();
      assertThat(client.run("SHUTDOWN SAVE NOSAVE")).hasToString("-ERR syntax error");
      assertThat(client.run("SHUTDOWN ABORT NOW")).hasToString("-ERR syntax error");
      assertThat(client.run("SHUTDOWN ABORT")).hasToString("-ERR No shutdown in progress.");

      assertThatThrownBy(() -> client.run("SHUTDOWN NOSAVE NOW"))
          .isInstanceOf(UncheckedIOException.class);
      assertThat(larder.server.awaitClose()).isTrue();
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void theLogFollowsItsLevelAndSurvivesRotation() throws IOException {
    Path file = folder.resolve("log");
    try (var larder =
        new TestServer(
            builder ->
                builder
                    .set("logfile", file.toString())
                    .set("dynamic-hz", "no")
                    .set("activedefrag", "yes"))) {
      assertThat(Files.readString(file))
          .containsPattern(
              "(?m)^\\d+:M \\d\\d \\w{3} \\d{4} [\\d:.]{12} \\* .* no effect on Larder:"
                  + " activedefrag, dynamic-hz$");
      Files.delete(file);
      larder.connect().run("CONFIG SET loglevel warning hide-user-data-from-log yes");
      larder.server.log().log(Level.INFO, "chatter");
      larder.server.log().log(Level.ERROR, "trouble", new IllegalStateException("a user's key"));
      assertThat(Files.readString(file))
          .contains("# trouble", "IllegalStateException")
          .doesNotContain("chatter", "a user's key");
    }
  }

  @Test
  void anUnwritableLogStopsTheStart() {
    var builder =
        LarderServer.builder().port(0).set("logfile", folder.resolve("no/log").toString());
    assertThatThrownBy(builder::start).hasMessageEndingWith("no/log: No such file or directory");
  }
}
