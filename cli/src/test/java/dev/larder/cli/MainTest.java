package dev.larder.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.resp.RespClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// Runs the command in processes of its own.
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MainTest {
  @TempDir Path folder;
  private final List<ProcessHandle> started = new ArrayList<>();

  @AfterEach
  void stopAll() {
    started.forEach(ProcessHandle::destroyForcibly);
  }

  @Test
  void servesUntilSigtermAndExitsCleanly() throws Exception {
    int port = Rehearsal.freePort();
    Process larder = start("--port", "" + port, "--requirepass", "-v", "--pidfile", "pid");
    BufferedReader log = larder.inputReader();
    assertThat(
            log.lines()
                .takeWhile(line -> !line.endsWith("Ready to accept connections tcp"))
                .toList())
        .as("Larder's own lines, and no warning of the JVM's")
        .anyMatch(line -> line.startsWith(larder.pid() + ":M "))
        .noneMatch(line -> line.startsWith("WARNING"));
    try (var client = new RespClient(port)) {
      assertThat(client.run("AUTH -v")).hasToString("+OK");
      client.run("SET k v");
    }
    larder.toHandle().destroy();
    assertThat(larder.waitFor()).isZero();
    assertThat(log.readLine()).endsWith("Shutting down on SIGTERM");
    assertThat(folder.toFile().list()).containsExactly("dump.rdb");

    Process check = start("check", "dump.rdb");
    assertThat(check.waitFor()).isZero();
    assertThat(check.inputReader().readAllAsString()).containsPattern("is sound(?s).*string +1");
  }

  @Test
  void aMisspeltCommandGetsAGuess() throws Exception {
    Process larder = start("doctr");
    assertThat(larder.waitFor()).isOne();
    assertThat(larder.inputReader().readAllAsString()).contains("Did you mean 'doctor'?");
  }

  /// Not even root may write to this folder.
  @Test
  @EnabledOnOs(OS.LINUX)
  void aFolderThatCannotHoldSnapshotsStopsTheStart() throws Exception {
    Process larder = start("--port", "" + Rehearsal.freePort(), "--dir", "/proc/self");
    assertThat(larder.waitFor()).isOne();
    assertThat(larder.inputReader().readAllAsString()).contains("turn them off with save \"\"");
  }

  @Test
  void aDaemonIsReadyWhenTheCommandReturnsAndItsFailureIsTheCommands() throws Exception {
    int port = Rehearsal.freePort();
    Files.writeString(folder.resolve("redis.conf"), "daemonize yes\npidfile pid\nport " + port);
    assertThat(start("redis.conf").waitFor()).isZero();
    long pid = Long.parseLong(Files.readString(folder.resolve("pid")).strip());
    started.add(ProcessHandle.of(pid).orElseThrow());

    Process second = start("redis.conf");
    assertThat(second.waitFor()).isOne();
    assertThat(second.inputReader().readAllAsString())
        .contains("larder: Cannot listen on 127.0.0.1 port " + port);
    assertThat(folder.resolve("pid")).hasContent("" + pid);
    try (var client = new RespClient(port)) {
      assertThat(client.run("CONFIG GET daemonize")).hasToString("*[\"daemonize\", \"yes\"]");
    }
  }

  @Test
  void aBadSettingIsOneLine() throws Exception {
    Process larder = start("--maxmemory-polcy", "allkeys-lru");
    assertThat(larder.waitFor()).isOne();
    assertThat(larder.inputReader().lines())
        .containsExactly(
            "larder: The command line: there is no setting named 'maxmemory-polcy'. Did you mean"
                + " 'maxmemory-policy'?");
  }

  private Process start(String... arguments) throws IOException {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    started.add(process.toHandle());
    return process;
  }
}
