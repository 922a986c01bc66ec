package dev.larder.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.resp.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogFaultsTest extends LogTests {

  private record Image(Map<String, byte[]> files, long acknowledged) {}

  @ParameterizedTest
  @CsvSource({"append, no", "append, always", "sync, always"})
  void aFailingDiskStopsWritesUntilItHeals(String step, String fsync) {
    var faulty = new FaultyDisk();
    disk = faulty;
    try (var larder = start("appendfsync " + fsync)) {
      RespClient client = larder.connect();
      client.run("INCR n");
      faulty.failing = step;
      assertThat(client.run("INCR n").asText()).startsWith("MISCONF").endsWith("may be lost.");
      awaitInfo(client, "aof_last_write_status:err");
      assertThat(client.run("INCR n").asText())
          .isEqualTo("MISCONF Errors writing to the AOF file: No space left on device");
      assertThat(larder.connect().run("GET n").asText()).isEqualTo("2");

      faulty.failing = "";
      while (client.run("INCR n").isError()) {
        larder.clock.advance(Duration.ofSeconds(5));
      }
      awaitInfo(client, "aof_last_write_status:ok");
      // A second flush would succeed without having written anything.
      assertThat(file(FIRST_INCREMENT).toFile().exists()).isEqualTo(step.equals("append"));
    }
    try (var larder = start()) {
      assertThat(larder.connect().run("GET n").asText()).isEqualTo("3");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"create", "sync", "rename", "syncFolder"})
  void aFailedRewriteLeavesTheOldLogAtWork(String step) {
    var faulty = new FaultyDisk();
    disk = faulty;
    try (var larder = start("appendfsync no")) {
      RespClient client = larder.connect();
      client.run("INCR n");
      faulty.failing = step;
      rewrite(client);
      awaitInfo(client, "aof_last_bgrewrite_status:err");
      assertThat(client.run("INCR n")).hasToString(":2");
      faulty.failing = "";
    }
    assertThat(fileNames()).containsOnly(MANIFEST, FIRST_INCREMENT, "appendonly.aof.1.base.rdb");
    try (var larder = start()) {
      assertThat(larder.connect().run("GET n").asText()).isEqualTo("2");
    }
  }

  @Test
  void aManifestThatIsInPlaceButNotFlushedIsFollowedAndKeepsTheOldFiles() {
    var faulty = new FaultyDisk();
    disk = faulty;
    try (var larder = start()) {
      RespClient client = larder.connect();
      client.run("INCR n");
      faulty.afterRename = name -> faulty.failing = name.endsWith(MANIFEST) ? "syncFolder" : "";
      rewrite(client);
      assertThat(client.run("INCR n").asText()).startsWith("MISCONF");
      assertThat(fileNames()).contains(FIRST_INCREMENT, "appendonly.aof.2.incr.aof");
      faulty.afterRename = _ -> {};
      faulty.failing = "";
    }
    assertThat(fileNames())
        .containsOnly(MANIFEST, "appendonly.aof.3.base.rdb", "appendonly.aof.3.incr.aof");
    try (var larder = start()) {
      assertThat(larder.connect().run("GET n").asText()).isEqualTo("1");
    }
  }

  @Test
  void aFirstRewriteThatFailsStopsWritesUntilOneSucceeds() {
    var faulty = new FaultyDisk();
    disk = faulty;
    try (var larder = start("appendonly no")) {
      RespClient client = larder.connect();
      faulty.failing = "rename";
      assertThat(client.run("CONFIG SET appendonly yes").asText())
          .startsWith("MISCONF")
          .contains("No space left");
      assertThat(client.run("INCR n").asText()).startsWith("MISCONF");
      faulty.failing = "";
      larder.clock.advance(Duration.ofSeconds(5));
      awaitInfo(client, "aof_last_write_status:ok");
      assertThat(client.run("INCR n")).hasToString(":1");
    }
  }

  @Test
  void whoeverTurnsTheLogOnIsAnsweredOnceItIsWholeAndOthersGoOn(@TempDir Path image)
      throws IOException {
    var faulty = new FaultyDisk();
    disk = faulty;
    try (var larder = start("appendonly no")) {
      RespClient writer = larder.connect();
      List<RespClient> admins = List.of(larder.connect(), larder.connect());
      CompletableFuture<?> slowBase = faulty.holdUpRenames();
      try {
        for (RespClient admin : admins) {
          admin.sendRaw("CONFIG SET APPENDONLY yes\r\n");
          admin.flush();
        }
        while (!writer.run("INFO clients").asText().contains("blocked_clients:2")) {
          Thread.onSpinWait();
        }
        assertThat(writer.run("INCR n")).hasToString(":1");
      } finally {
        slowBase.complete(null);
      }
      admins.forEach(admin -> assertThat(admin.receive()).hasToString("+OK"));
      assertThat(afterKill("GET n", image)).isEqualTo("1");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"MULTI; CONFIG SET appendonly yes; EXEC", "DEBUG RELOAD NOSAVE"})
  void writesWaitWhileALogThatIsSaidToBeOnIsMissing(String requests, @TempDir Path image)
      throws IOException {
    var faulty = new FaultyDisk();
    disk = faulty;
    try (var larder = start("appendonly " + (requests.contains("CONFIG") ? "no" : "yes"))) {
      RespClient reader = larder.connect();
      RespClient writer = larder.connect();
      List.of("SET n 1", "SAVE").forEach(writer::run);
      CompletableFuture<?> slowBase = faulty.holdUpRenames();
      try {
        RespClient admin = larder.connect();
        admin.sendRaw(requests.replace("; ", "\r\n") + "\r\n");
        admin.flush();
        awaitInfo(reader, "aof_rewrite_in_progress:1");
        writer.sendRaw("INCR n\r\n");
        writer.flush();
        while (!reader.run("GET n").asText().equals("2")) {
          Thread.onSpinWait();
        }
        faulty.failing = "rename";
      } finally {
        slowBase.complete(null);
      }
      assertThat(writer.receive().asText()).startsWith("MISCONF").endsWith("may be lost.");
      faulty.failing = "";
      while (writer.run("INCR n").isError()) {
        larder.clock.advance(Duration.ofSeconds(5));
      }
      assertThat(afterKill("GET n", image)).isEqualTo(reader.run("GET n").asText());
    }
  }

  @Test
  void everySecondFlushesUnasked() {
    var power = new PowerLossDisk();
    disk = power;
    try (var larder = start()) {
      larder.connect().run("INCR n");
      while (!power.isAllSynced()) {
        LockSupport.parkNanos(1_000_000);
      }
      assertThat(power.cutPower(new SplittableRandom(1)).get(FIRST_INCREMENT))
          .asString()
          .endsWith(resp("INCR n"));
    }
  }

  /// While a client writes through a rewrite, the power goes after each change of a name, and after
  /// the next reply.
  @ParameterizedTest
  @ValueSource(strings = {"always", "everysec"})
  void aLossOfPowerKeepsWhatWasPromised(String fsync, @TempDir Path images) throws IOException {
    long seed = Long.getLong("seed", 1);
    var random = new SplittableRandom(seed);
    var power = new PowerLossDisk();
    disk = power;
    var acknowledged = new AtomicLong();
    var taken = new CopyOnWriteArrayList<Image>();
    try (var larder = start("appendfsync " + fsync)) {
      power.afterStep = () -> taken.add(new Image(power.cutPower(random), acknowledged.get()));
      power.beforeRename =
          () -> {
            for (long wanted = acknowledged.get() + 2; acknowledged.get() < wanted; ) {
              LockSupport.parkNanos(100_000);
            }
          };
      RespClient admin = larder.connect();
      var rewrites =
          CompletableFuture.runAsync(() -> rewrite(admin), task -> new Thread(task).start());
      RespClient client = larder.connect();
      for (int after = 0, seen = 0; after < 2; after += rewrites.isDone() ? 1 : 0) {
        client.sendRaw("MULTI\r\nINCR up\r\nDECR down\r\nEXEC\r\n");
        List.of(1, 2, 3).forEach(_ -> client.receive());
        long count = client.receive().asList().getFirst().asLong();
        if (fsync.equals("always") || client.run("WAITAOF 1 0 0").toString().equals("*[:1, :0]")) {
          acknowledged.set(count);
        }
        if (after > 0 || taken.size() > seen) {
          synchronized (power) {
            power.afterStep.run();
            seen = taken.size();
          }
        }
      }
      rewrites.join();
    }
    assertThat(acknowledged.get()).isPositive();
    for (int i = 0; i < taken.size(); i++) {
      verify(taken.get(i), images.resolve("" + i));
    }
  }

  /// The reply of a server that starts from the log's files as they are now.
  private String afterKill(String request, Path image) throws IOException {
    Path folder = Files.createDirectory(image.resolve("appendonlydir"));
    for (String name : fileNames()) {
      if (!name.endsWith(".lock")) {
        Files.copy(file(name), folder.resolve(name));
      }
    }
    try (var larder = startIn(image, _ -> {})) {
      return larder.connect().run(request).asText();
    }
  }

  private static void verify(Image image, Path in) throws IOException {
    Path folder = Files.createDirectories(in.resolve("appendonlydir"));
    for (Map.Entry<String, byte[]> file : image.files().entrySet()) {
      Files.write(folder.resolve(file.getKey()), file.getValue());
    }
    try (var larder = startIn(in, _ -> {}, "io-threads 1", "io-transport nio")) {
      RespClient client = larder.connect();
      long up = client.run("INCRBY up 0").asLong();
      assertThat(up)
          .as(image.files().keySet().toString())
          .isGreaterThanOrEqualTo(image.acknowledged());
      assertThat(client.run("INCRBY down 0").asLong()).isEqualTo(-up);
    }
  }
}
