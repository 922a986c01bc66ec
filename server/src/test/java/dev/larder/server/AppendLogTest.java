package dev.larder.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.engine.snapshot.Samples;
import dev.larder.resp.RespClient;
import dev.larder.server.aof.LogCheck;
import dev.larder.server.config.Arguments;
import dev.larder.server.config.Directive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AppendLogTest extends LogTests {
  @Test
  void aServerComesBackWithItsDataThroughRewritesAndReloads() throws IOException {
    String digest;
    try (var larder = start()) {
      RespClient client = larder.connect();
      Samples.all(20).forEach(client::run);
      client.run("SELECT 5");
      client.run("INCR n");
      assertThat(client.run("BGREWRITEAOF").asText()).endsWith("rewriting started");
      client.run("INCR n");
      client.call(
          "FUNCTION",
          "LOAD",
          "#!lua name=l\nredis.register_function('f', function() return 7 end)");
      client.run("SET large " + "x".repeat(700_000));
      digest = client.run("DEBUG DIGEST").asText();
      assertThat(client.run("DEBUG LOADAOF")).hasToString("+OK");
      assertThat(client.run("DEBUG DIGEST").asText()).isEqualTo(digest);
      assertThatThrownBy(this::start).hasMessageContaining("another server uses");
    }
    assertThat(fileNames())
        .containsOnly(MANIFEST, "appendonly.aof.2.base.rdb", "appendonly.aof.2.incr.aof");
    assertThat(LogCheck.run(file(""))).contains("is sound", "incr.aof: 4 commands");
    try (var larder = start()) {
      assertThat(larder.connect().run("DEBUG DIGEST").asText()).isEqualTo(digest);
      assertThat(larder.connect().run("FCALL f 0")).hasToString(":7");
    }
  }

  @Test
  void aWriteIsInTheFileBeforeItsReplyAndItsDeadlineStays() throws IOException {
    try (var larder = start("appendfsync no", "aof-timestamp-enabled yes")) {
      RespClient client = larder.connect();
      client.run("SET k v EX 100");
      assertThat(read(FIRST_INCREMENT))
          .isEqualTo("#TS:1893456000\r\n" + resp("SELECT 0", "SET k v PXAT 1893456100000"));
      client.run("SET brief 1 PX 5");
      client.run("INCR brief");
      larder.clock.advance(Duration.ofSeconds(40));
      client.run("DEBUG LOADAOF");
      assertThat(client.run("TTL k")).hasToString(":60");
      assertThat(client.run("EXISTS brief")).hasToString(":0");
    }
  }

  @Test
  void turningItOnAtTheStartKeepsTheSnapshotsData() throws IOException {
    try (var larder = start("appendonly no")) {
      List.of("SET k saved", "SAVE").forEach(larder.connect()::run);
    }
    start().close();
    Files.delete(dir.resolve("dump.rdb"));
    try (var larder = start()) {
      assertThat(larder.connect().run("GET k").asText()).isEqualTo("saved");
    }
  }

  @Test
  void itGoesOnAndOffWhileRunningAndAShutdownCompletesIt() {
    try (var larder = start("appendonly no")) {
      RespClient client = larder.connect();
      List.of("INCR n", "MULTI", "INCR n", "CONFIG SET appendonly yes", "INCR n", "EXEC")
          .forEach(client::run);
      assertThat(client.run("WAITAOF 1 0 0")).hasToString("*[:1, :0]");
      List.of("CONFIG SET appendonly no", "INCR n", "DEBUG LOADAOF").forEach(client::run);
      assertThat(client.run("GET n").asText()).isEqualTo("3");
      List.of("INCR n", "INCR n").forEach(client::run);
      client.sendRaw("MULTI\r\nCONFIG SET appendonly yes\r\nEXEC\r\nSHUTDOWN\r\n");
      client.flush();
      larder.server.awaitClose();
    }
    try (var larder = start()) {
      assertThat(larder.connect().run("GET n").asText()).isEqualTo("5");
    }
  }

  @Test
  void aRewriteWithTheLogOffLeavesOneAndDoesNotFollow() {
    try (var larder = start("appendonly no")) {
      RespClient client = larder.connect();
      client.run("INCR n");
      rewrite(client);
      client.run("INCR n");
    }
    try (var larder = start()) {
      assertThat(larder.connect().run("GET n").asText()).isEqualTo("1");
    }
  }

  @Test
  void itIsRewrittenOnceItHasGrown() {
    try (var larder = start("auto-aof-rewrite-min-size 10000")) {
      RespClient client = larder.connect();
      String write = "SET k " + "x".repeat(6000);
      client.run(write);
      larder.server.catchUp();
      assertThat(client.run("INFO persistence").asText()).contains("aof_rewrites:1\r");
      client.run(write);
      awaitInfo(client, "aof_rewrites:2");
      awaitInfo(client, "aof_rewrite_in_progress:0");
      assertThat(file("appendonly.aof.2.incr.aof")).isEmptyFile();
    }
  }

  @Test
  void waitaofEndsWithAFlushATimeOutOrTheLog() {
    try (var larder = start("appendfsync no")) {
      RespClient client = larder.connect();
      RespClient other = larder.connect();
      client.run("INCR n");
      assertThat(other.run("WAITAOF 1 0 0")).hasToString("*[:1, :0]");
      sendAndAwaitBlock(client, other, "WAITAOF 1 0 50");
      larder.clock.advance(Duration.ofMillis(51));
      assertThat(client.receive()).hasToString("*[:0, :0]");
      sendAndAwaitBlock(client, other, "WAITAOF 1 0 0");
      other.run("CONFIG SET appendfsync always");
      assertThat(client.receive()).hasToString("*[:1, :0]");
      sendAndAwaitBlock(client, other, "WAITAOF 1 1 0");
      other.run("CONFIG SET appendonly no");
      assertThat(client.receive().asText()).endsWith("appendonly is disabled.");
      assertThat(client.run("WAITAOF 2 0 0").asText()).endsWith("must between 0 and 1");
    }
  }

  @Test
  void aReplicasLogHasWhatAFullSyncBrought() {
    try (var primary = new TestServer(builder -> builder.set("loglevel", "nothing"));
        var replica = start()) {
      RespClient client = primary.connect();
      client.run("SET synced 1");
      List.of("SET own 1", "REPLICAOF 127.0.0.1 " + primary.server.port())
          .forEach(replica.connect()::run);
      client.run("WAIT 1 0");
      client.run("INCR synced");
      assertThat(client.run("WAITAOF 0 1 0")).hasToString("*[:0, :1]");
    }
    try (var larder = start()) {
      assertThat(larder.connect().run("MGET own synced")).hasToString("*[$nil, \"2\"]");
    }
  }

  @Test
  void aReplicasFileHasAWriteOnceItSaysThatIsOnItsDisk() throws IOException {
    try (var primary = new TestServer(builder -> builder.set("loglevel", "nothing"));
        var _ =
            start("appendfsync always", "hz 1", "replicaof 127.0.0.1 " + primary.server.port())) {
      RespClient client = primary.connect();
      for (int i = 0; i < 50; i++) {
        client.run("SET k " + i);
        assertThat(client.run("WAITAOF 0 1 0")).hasToString("*[:0, :1]");
        // The first may be in the base.
        assertThat(i == 0 || read("appendonly.aof.2.incr.aof").endsWith(resp("SET k " + i)))
            .isTrue();
      }
    }
  }

  @Test
  void aTransactionWithRenamedCommandsLoads() {
    for (String expected : List.of("*[:1, :2]", "*[:3, :4]")) {
      try (var larder = startIn(dir, builder -> builder.arguments(renaming("INCR", "up")))) {
        RespClient client = larder.connect();
        List.of("MULTI", "up n", "up n").forEach(client::run);
        assertThat(client.run("EXEC")).hasToString(expected);
      }
    }
  }

  @Test
  void aLogThatLacksWritesOfTheSnapshotStopsTheStartUntilOneIsMoved() throws IOException {
    try (var larder = start("save 3600 1")) {
      List.of("SET k logged", "CONFIG SET appendonly no", "SET k saved")
          .forEach(larder.connect()::run);
    }
    start("appendonly no", "save 3600 1").close();
    assertThatThrownBy(() -> start("save 3600 1"))
        .hasMessageContainingAll("dump.rdb was saved while the log was off", "appendonlydir");
    Path aside = Files.move(dir.resolve("dump.rdb"), dir.resolve("aside"));
    start().close();
    Files.move(aside, dir.resolve("dump.rdb"));
    try (var larder = start()) {
      assertThat(larder.connect().run("GET k").asText()).isEqualTo("logged");
    }
    try (var larder = start("appendonly no")) {
      List.of("APPEND k !", "SAVE").forEach(larder.connect()::run);
    }
    assertThatThrownBy(this::start).hasMessageContaining("while the log was off");
    try (var larder = start("appendonly no")) {
      larder.connect().run("CONFIG SET appendonly yes");
    }
    try (var larder = start()) {
      assertThat(larder.connect().run("GET k").asText()).isEqualTo("saved!");
    }
  }

  @Test
  void aSnapshotWithoutNewWritesLeavesTheLogInCharge() {
    try (var larder = start()) {
      larder.connect().run("SET k logged");
    }
    start("appendonly no", "save 3600 1").close();
    try (var larder = start()) {
      assertThat(larder.connect().run("GET k").asText()).isEqualTo("logged");
    }
  }

  @Test
  void theFolderStaysWhileTheLogIsOn(@TempDir Path other) {
    try (var larder = start("enable-protected-configs yes")) {
      RespClient client = larder.connect();
      client.run("SET k v");
      assertThat(client.run("CONFIG SET dir " + other).asText()).contains("while the log is on");
      assertThat(client.run("CONFIG SET dir " + dir)).hasToString("+OK");
      assertThat(client.run("CONFIG SET dir " + other + " appendonly no")).hasToString("+OK");
      client.run("CONFIG SET appendonly yes");
    }
    try (var larder = startIn(other, _ -> {})) {
      assertThat(larder.connect().run("GET k").asText()).isEqualTo("v");
    }
  }

  @Test
  void aShutdownWritesALogAnewThatHasBeenMovedAway() throws IOException {
    try (var larder = start()) {
      Files.move(dir.resolve("appendonlydir"), dir.resolve("moved"));
      larder.connect().run("SET k v");
    }
    try (var larder = start()) {
      assertThat(larder.connect().run("GET k").asText()).isEqualTo("v");
    }
  }

  @Test
  void aReloadMergesOnlyIfAskedTo() {
    try (var larder = start()) {
      RespClient client = larder.connect();
      List.of("SET a saved", "RPUSH b saved", "SAVE", "DEL a", "RPUSH a x", "MSET b x c new")
          .forEach(client::run);
      assertThat(client.run("DEBUG RELOAD NOSAVE NOFLUSH").asText()).contains("comes twice");
      assertThat(client.run("DEBUG RELOAD MERGE NOSAVE NOFLUSH")).hasToString("+OK");
    }
    try (var larder = start()) {
      assertThat(larder.connect().run("MGET a c")).hasToString("*[\"saved\", \"new\"]");
      assertThat(larder.connect().run("LPOP b").asText()).isEqualTo("saved");
    }
  }

  @Test
  void theLogFollowsAReloadOfAnOlderSnapshot() {
    try (var larder = start()) {
      List.of("INCR n", "SAVE", "INCR n", "DEBUG RELOAD NOSAVE", "INCR n")
          .forEach(larder.connect()::run);
    }
    try (var larder = start()) {
      assertThat(larder.connect().run("GET n").asText()).isEqualTo("2");
    }
  }

  @Test
  void withoutAFolderThereIsNoLog() {
    assertThatThrownBy(() -> LarderServer.builder().port(0).appendOnly().start())
        .hasMessageContaining("only if it is given a dir");
    try (var larder = new TestServer(builder -> builder.set("loglevel", "nothing"))) {
      RespClient client = larder.connect();
      for (String request : List.of("BGREWRITEAOF", "CONFIG SET appendonly yes")) {
        assertThat(client.run(request).asText()).contains("only if it is given a dir");
      }
      assertThat(client.run("INFO persistence").asText()).contains("aof_enabled:0");
    }
  }

  private static Arguments renaming(String name, String newName) {
    var line = new Directive("test", 1, "rename-command", List.of(name, newName));
    return new Arguments(Optional.empty(), List.of(line));
  }

  private static void sendAndAwaitBlock(RespClient client, RespClient other, String request) {
    client.sendRaw(request + "\r\n");
    client.flush();
    while (!other.run("INFO clients").asText().contains("blocked_clients:1")) {
      Thread.onSpinWait();
    }
  }
}
