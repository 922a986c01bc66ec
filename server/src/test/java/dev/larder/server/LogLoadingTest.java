package dev.larder.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.engine.snapshot.Samples;
import dev.larder.resp.RespClient;
import dev.larder.server.aof.LogCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class LogLoadingTest extends LogTests {
  private static final String SOUND = resp("INCR n");
  private static final Path SNAPSHOT = Path.of("src/test/resources/snapshots/0.1.rdb");

  /// The base holds `Samples.all(20)`, and the commands `SELECT 1` and the same again, as version
  /// 0.1 wrote them. Never write them anew.
  @Test
  void theFirstVersionsLogStillOpens() throws IOException {
    Files.createDirectory(file(""));
    try (var files = Files.list(Path.of("src/test/resources/logs/0.1"))) {
      for (Path sample : files.toList()) {
        Files.copy(sample, file(sample.getFileName().toString()));
      }
    }
    try (var loaded = start();
        var built = new TestServer(builder -> builder.set("enable-debug-command", "yes"))) {
      RespClient client = built.connect();
      Samples.all(20).forEach(client::run);
      client.run("SELECT 1");
      Samples.all(20).forEach(client::run);
      assertThat(loaded.connect().run("DEBUG DIGEST")).isEqualTo(client.run("DEBUG DIGEST"));
    }
  }

  @Test
  void theFirstVersionsNoteOfALaterSnapshotStillStopsTheStart() throws IOException {
    writeLog(SOUND);
    write(MANIFEST, read(MANIFEST) + "# outdated by \"dump.rdb\"\n");
    Files.copy(SNAPSHOT, dir.resolve("dump.rdb"));
    assertThatThrownBy(this::start).hasMessageContaining("saved while the log was off");
  }

  static Stream<String> tears() {
    return Stream.of(
        "*2\r\n$4\r\nIN",
        "#TS:18934",
        resp("multi", "INCR n"),
        resp("MULTI", "INCR n") + "*2\r\n$4",
        "*2\r\n$4\r\nIN" + "\0".repeat(5000));
  }

  @ParameterizedTest
  @MethodSource("tears")
  void aTornEndIsCutOffAndKeptAside(String tear) throws IOException {
    writeLog(SOUND + tear);
    assertThatThrownBy(() -> LogCheck.run(file(""))).hasMessageContaining("up to byte 21 ");
    assertThatThrownBy(() -> start("aof-load-truncated no")).hasMessageContaining("at byte 21 ");
    try (var larder = start()) {
      assertThat(larder.connect().run("INCR n")).hasToString(":2");
    }
    assertThat(read(FIRST_INCREMENT + ".torn")).isEqualTo(tear);
    assertThat(read(FIRST_INCREMENT)).isEqualTo(SOUND + resp("SELECT 0", "INCR n"));
  }

  static Stream<Arguments> damages() {
    return Stream.of(
        Arguments.of("INCR n\r\n", "no command begins there"),
        Arguments.of("\0\0\0", "no command begins there"),
        Arguments.of("*0\r\n", "malformed"),
        Arguments.of("*2\r\n$4\r\nINCR\r\n$1\r\nnn\n", "malformed"),
        Arguments.of("*2\r\n$4\r\nINCR\r\n$999\r\nn\r\n", "runs over later commands"),
        Arguments.of(resp("JSON.SET k . 1"), "\"JSON.SET\" is unknown"),
        Arguments.of(resp("CONFIG SET maxmemory 1"), "has no place in a log"),
        Arguments.of(resp("EXEC"), "has no place in a log"),
        Arguments.of(resp("SET k"), "wrong number of arguments"),
        Arguments.of(resp("SET k v NEWOPTION"), "syntax error"),
        Arguments.of(resp("EVALSHA " + "0".repeat(40) + " 0"), "NOSCRIPT"),
        Arguments.of(resp("SELECT 16"), "DB index is out of range"));
  }

  @ParameterizedTest
  @MethodSource("damages")
  void otherDamageStopsTheStartAndStaysAsItIs(String damage, String problem) throws IOException {
    Path log = writeLog(SOUND + damage + SOUND);
    assertThatThrownBy(this::start).hasMessageContainingAll(log + ": at byte 21 ", problem);
    assertThat(read(FIRST_INCREMENT)).isEqualTo(SOUND + damage + SOUND);
    assertThat(fileNames()).containsOnly(MANIFEST, FIRST_INCREMENT);
  }

  @ParameterizedTest
  @CsvSource({
    "file a seq 1 type i;file gone seq 2 type i, gone: No such file",
    "file torn seq 1 type b;file a seq 1 type i, another file follows",
    "file a seq 2 type i;file torn seq 1 type i, 'line 2, the sequence numbers do not rise'",
    "file a seq 1 type b;file torn seq 2 type b, 'line 2, there is a second base'",
    "file a seq 1 type i;file a seq 1 type h, 'line 2, a file comes twice'",
    "file ../a seq 1 type i, must not be a path",
    "file a seq 1 type x, 'must be b, i or h'",
    "file a type i, expected: file NAME",
    "# nothing, lists no file"
  })
  void aWrongManifestStopsTheStart(String lines, String problem) throws IOException {
    write("a", SOUND);
    write("torn", "*2");
    write(MANIFEST, lines.replace(';', '\n'));
    assertThatThrownBy(this::start).hasMessageContaining(problem);
  }

  /// A base is whole before a manifest names it, so no crash can have done this.
  @ParameterizedTest
  @CsvSource({"a.1.base.rdb, ''", "a.1.base.rdb, RED", "a.1.base.aof, *2"})
  void aBaseThatIsCutShortStopsTheStart(String name, String content) throws IOException {
    Path base = write(name, content);
    write("empty", "");
    write(MANIFEST, "file " + name + " seq 1 type b\nfile empty seq 1 type i\n");
    assertThatThrownBy(this::start).hasMessageContaining(base + ": at byte 0 ");
  }

  @Test
  void aCommandThatFailsOnItsDataStopsTheStartIfThatIsAskedFor() throws IOException {
    writeLog(SOUND + resp("LPUSH n x"));
    assertThatThrownBy(() -> start("propagation-error-behavior panic"))
        .hasMessageContainingAll(FIRST_INCREMENT, "at byte 21", "WRONGTYPE");
  }

  @Test
  void aManifestLoadsAsRedisOrAnEditorLeavesIt() throws IOException {
    write("a b", resp("SET n 1", "LPUSH n wrong-type"));
    write(
        "later",
        "#TS:1\r\n" + resp("multi") + "#TS:2\r\n" + resp("eval return 0", "incr n", "exec"));
    write(
        MANIFEST,
        "\u00ef\u00bb\u00bf# Edited\r\nfile later seq 3 type i startoffset 5 endoffset 9\r\n\r\n"
            + "file gone seq 1 type h\r\n seq 2 type b file \"a b\"");
    try (var larder = start()) {
      assertThat(larder.connect().run("GET n").asText()).isEqualTo("2");
    }
    assertThat(read(MANIFEST))
        .isEqualTo("file \"a b\" seq 2 type b\nfile gone seq 1 type h\nfile later seq 3 type i\n");
  }

  @Test
  void aSingleFileOfAnOldRedisMovesIntoAFolder() throws IOException {
    Path single = Files.copy(SNAPSHOT, dir.resolve("appendonly.aof"));
    Files.writeString(single, SOUND + "*2\r\n", ISO_8859_1, StandardOpenOption.APPEND);
    byte[] bytes = Files.readAllBytes(single);
    start().close();
    assertThat(dir.toFile().list()).containsOnly("appendonlydir", "appendonly.aof.old");
    assertThat(dir.resolve("appendonly.aof.old")).hasBinaryContent(bytes);
    try (var larder = start()) {
      assertThat(larder.connect().run("EXISTS n text")).hasToString(":2");
    }
  }

  @Test
  void filesWhoseManifestIsMissingAreLeftAlone() throws IOException {
    write("appendonly.aof.2.incr.aof", SOUND);
    try (var larder = start()) {
      rewrite(larder.connect());
    }
    assertThat(read("appendonly.aof.2.incr.aof")).isEqualTo(SOUND);
  }
}
