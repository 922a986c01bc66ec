package dev.larder.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.larder.resp.RespClient;
import dev.larder.server.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// What the tests of the append-only log share.
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class LogTests {
  static final String MANIFEST = "appendonly.aof.manifest";
  static final String FIRST_INCREMENT = "appendonly.aof.1.incr.aof";

  @TempDir Path dir;
  Disk disk = Disk.SYSTEM;

  /// @param settings each a name, a space and a value
  TestServer start(String... settings) {
    return startIn(dir, builder -> builder.disk(disk), settings);
  }

  static TestServer startIn(Path in, Consumer<LarderServer.Builder> more, String... settings) {
    return new TestServer(
        builder -> {
          builder.dir(in).appendOnly().set("save", "").set("loglevel", "nothing");
          more.accept(builder.set("enable-debug-command", "yes"));
          Stream.of(settings).map(line -> line.split(" ", 2)).forEach(s -> builder.set(s[0], s[1]));
        });
  }

  Path file(String name) {
    return dir.resolve("appendonlydir").resolve(name);
  }

  String[] fileNames() {
    return file("").toFile().list();
  }

  Path write(String name, String bytes) throws IOException {
    Files.createDirectories(file(""));
    return Files.writeString(file(name), bytes, ISO_8859_1);
  }

  String read(String name) throws IOException {
    return Files.readString(file(name), ISO_8859_1);
  }

  /// Writes a log of one file.
  Path writeLog(String bytes) throws IOException {
    write(MANIFEST, "file " + FIRST_INCREMENT + " seq 1 type i\n");
    return write(FIRST_INCREMENT, bytes);
  }

  /// Commands, whose words spaces separate, as a log spells them.
  static String resp(String... commands) {
    return Stream.of(commands)
        .map(command -> command.split(" "))
        .map(
            words ->
                Stream.of(words)
                    .map(word -> "$" + word.length() + "\r\n" + word + "\r\n")
                    .collect(joining("", "*" + words.length + "\r\n", "")))
        .collect(joining());
  }

  static void awaitInfo(RespClient client, String line) {
    while (!client.run("INFO persistence").asText().contains(line + "\r")) {
      Thread.onSpinWait();
    }
  }

  static void rewrite(RespClient client) {
    client.run("BGREWRITEAOF");
    awaitInfo(client, "aof_rewrite_in_progress:0");
  }
}
