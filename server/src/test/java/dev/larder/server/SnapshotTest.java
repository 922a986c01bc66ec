package dev.larder.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.engine.snapshot.Samples;
import dev.larder.resp.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SnapshotTest {
  @TempDir Path folder;
  private final FaultyDisk disk = new FaultyDisk();

  @Test
  void aServerComesBackWithWhatItHadAndLeavesOnlyItsSnapshot() {
    String digest;
    try (var larder = start()) {
      RespClient client = larder.connect();
      Samples.all(20).forEach(client::run);
      client.call(
          "FUNCTION",
          "LOAD",
          "#!lua name=lib\nredis.register_function('f', function() return 7 end)");
      digest = client.run("DEBUG DIGEST").asText();
      assertThat(client.run("DEBUG RELOAD")).hasToString("+OK");
      assertThat(disk.steps).endsWith("append", "sync", "rename", "syncFolder");
      client.run("SET brief v PX 10");
      larder.clock.advance(Duration.ofMillis(11));
      assertThat(client.run("GET brief").isNull()).isTrue();
      assertThatThrownBy(this::start).hasMessageContaining("another server uses");
    }
    assertThat(folder.toFile().list()).containsExactly("dump.rdb");
    try (var larder = start()) {
      assertThat(larder.connect().run("DEBUG DIGEST").asText()).isEqualTo(digest);
      assertThat(larder.connect().run("FCALL f 0")).hasToString(":7");
    }
  }

  /// The file holds `Samples.all(20)`, as version 0.1 wrote it. Never write it anew.
  @Test
  void theFirstVersionsFileStillOpens() throws IOException {
    Files.copy(Path.of("src/test/resources/snapshots/0.1.rdb"), folder.resolve("dump.rdb"));
    try (var loaded = start();
        var built = new TestServer(builder -> builder.set("enable-debug-command", "yes"))) {
      RespClient client = built.connect();
      Samples.all(20).forEach(client::run);
      assertThat(loaded.connect().run("DEBUG DIGEST")).isEqualTo(client.run("DEBUG DIGEST"));
    }
  }

  @Test
  void withoutAFolderNothingIsSaved() {
    try (var larder = new TestServer()) {
      RespClient client = larder.connect();
      assertThat(client.run("CONFIG GET save")).hasToString("*[\"save\", \"\"]");
      for (String request : List.of("SAVE", "BGSAVE", "CONFIG SET save '1 1'")) {
        assertThat(client.run(request).asText()).contains("only if it is given a dir");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"create", "append", "sync", "rename"})
  void aFailingDiskSparesTheOldFileAndStopsWritesUntilItHeals(String step) throws IOException {
    try (var larder = start()) {
      RespClient client = larder.connect();
      List.of("SET k old", "SAVE", "SET k new").forEach(client::run);
      byte[] old = Files.readAllBytes(folder.resolve("dump.rdb"));
      disk.failing = step;
      larder.clock.advance(Duration.ofHours(1));
      awaitInfo(client, "rdb_last_bgsave_status:err");
      assertThat(client.run("SET k newer").asText()).startsWith("MISCONF");
      assertThat(client.run("SHUTDOWN").asText()).contains("Errors trying to SHUTDOWN");
      assertThat(client.run("GET k").asText()).isEqualTo("new");
      assertThat(folder.resolve("dump.rdb")).hasBinaryContent(old);
      assertThat(folder.toFile().list()).containsOnly("dump.rdb", "dump.rdb.lock");

      disk.failing = "";
      larder.clock.advance(Duration.ofSeconds(5));
      awaitInfo(client, "rdb_last_bgsave_status:ok");
      assertThat(client.run("SET k newer")).hasToString("+OK");
      client.run("FLUSHALL");
      awaitInfo(client, "rdb_changes_since_last_save:0");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"SET key:%d new", "EVAL \"redis.call('SET', 'key:%d', 'new')\" 0"})
  void aStuckDiskHoldsUpWritersAlone(String write) {
    int keys = 100;
    var written = new AtomicLong();
    try (var larder = start()) {
      RespClient client = larder.connect();
      RespClient writer = larder.connect();
      client.run("CONFIG SET rdbcompression no save ''");
      client.run("DEBUG POPULATE " + keys + " key 100000");
      String digest = client.run("DEBUG DIGEST").asText();
      var unstuck = new CompletableFuture<Void>();
      disk.ready = unstuck;
      client.run("BGSAVE");
      var writing =
          CompletableFuture.runAsync(
              () ->
                  IntStream.range(0, keys)
                      .forEach(
                          i -> {
                            writer.run(write.formatted(i));
                            written.incrementAndGet();
                          }),
              task -> new Thread(task).start());
      try {
        while (written.get() < 15) {
          client.run("PING");
        }
        IntStream.range(0, 300)
            .forEach(_ -> assertThat(client.run("EXISTS key:1").asLong()).isOne());
        assertThat(written.get()).as("4 MB may wait for the disk").isLessThan(keys);
      } finally {
        unstuck.complete(null);
      }
      writing.join();
      awaitInfo(client, "rdb_saves:1");
      client.run("DEBUG RELOAD NOSAVE");
      assertThat(client.run("DEBUG DIGEST").asText()).isEqualTo(digest);
    }
  }

  @Test
  void aFlushCancelsASaveWithoutWaitingForTheDisk() {
    try (var larder = start()) {
      RespClient client = larder.connect();
      var unstuck = new CompletableFuture<Void>();
      disk.ready = unstuck;
      try {
        List.of("SET k v", "BGSAVE", "FLUSHALL").forEach(client::run);
        larder.server.catchUp();
        assertThat(client.run("DBSIZE").asLong()).isZero();
      } finally {
        unstuck.complete(null);
      }
      awaitInfo(client, "rdb_saves:1");
      client.run("DEBUG RELOAD NOSAVE");
      assertThat(client.run("DBSIZE").asLong()).isZero();
    }
  }

  @Test
  void aFirstReplicaThatAwaitsItsSnapshotIsDroppedWithThePrimarysRole() {
    try (var larder = start()) {
      RespClient client = larder.connect();
      RespClient replica = larder.connect();
      client.run("CONFIG SET rdbcompression no save ''");
      client.run("DEBUG POPULATE 100 key 100000");
      var unstuck = new CompletableFuture<Void>();
      disk.ready = unstuck;
      try {
        client.run("BGSAVE");
        replica.sendRaw("PSYNC ? -1\r\n");
        replica.flush();
        awaitInfo(client, "connected_slaves:1");
        client.run("REPLICAOF 127.0.0.1 " + larder.server.port());
      } finally {
        unstuck.complete(null);
      }
      awaitInfo(client, "rdb_saves:1");
      awaitInfo(client, "connected_slaves:0");
    }
  }

  @Test
  void aDamagedFileStopsTheStartAndStaysAsItIs() throws IOException {
    byte[] whole = Files.readAllBytes(Path.of("src/test/resources/snapshots/0.1.rdb"));
    byte[] cut = Arrays.copyOf(whole, whole.length / 2);
    Path file = Files.write(folder.resolve("dump.rdb"), cut);
    assertThatThrownBy(this::start).hasMessageContaining(file + ": at byte ");
    assertThat(file).hasBinaryContent(cut);
    assertThat(folder.toFile().list()).containsExactly("dump.rdb");
  }

  @Test
  void clientsAreToldOfLoadingAndAShutdownThenSavesNothing() throws IOException {
    Path sample = Path.of("src/test/resources/snapshots/0.1.rdb");
    Files.copy(sample, folder.resolve("dump.rdb"));
    LarderServer.builder()
        .port(0)
        .dir(folder)
        .start(
            server -> {
              try (var client = new RespClient(server.port())) {
                assertThat(client.run("GET text").asText()).startsWith("LOADING");
                assertThat(client.run("INFO persistence").asText()).contains("\nloading:1");
                assertThatThrownBy(() -> client.run("SHUTDOWN SAVE"))
                    .isInstanceOf(UncheckedIOException.class);
              }
            })
        .close();
    assertThat(folder.resolve("dump.rdb")).hasSameBinaryContentAs(sample);
  }

  @Test
  void snapshotsKeepTheTotalOfTransfersAndTheLastHasEveryAcknowledgedOne(@TempDir Path copy)
      throws IOException {
    var acknowledged = new AtomicLong();
    try (var larder = start()) {
      RespClient client = larder.connect();
      client.run("DEBUG POPULATE 3000 filler 1000");
      var writers =
          IntStream.range(0, 3)
              .mapToObj(
                  seed -> {
                    RespClient own = larder.connect();
                    return CompletableFuture.runAsync(
                        () -> transfer(own, seed, acknowledged), task -> new Thread(task).start());
                  })
              .toList();
      while (acknowledged.get() < 200) {
        client.run("PING");
      }
      assertThat(client.run("BGSAVE")).hasToString("+Background saving started");
      awaitInfo(client, "rdb_saves:1");
      Files.copy(folder.resolve("dump.rdb"), copy.resolve("dump.rdb"));
      client.send(List.of("SHUTDOWN"));
      client.flush();
      writers.forEach(CompletableFuture::join);
    }
    assertThat(transfersSavedIn(copy)).isGreaterThanOrEqualTo(200);
    assertThat(transfersSavedIn(folder)).isGreaterThanOrEqualTo(acknowledged.get());
  }

  private static void transfer(RespClient client, int seed, AtomicLong acknowledged) {
    var random = new SplittableRandom(seed);
    try {
      while (true) {
        client.sendRaw(
            "MULTI\nDECRBY account:%d 7\nINCRBY account:%d 7\nINCR transfers\nEXEC\n"
                .formatted(random.nextInt(100), random.nextInt(100)));
        client.flush();
        IntStream.range(0, 5).forEach(_ -> assertThat(client.receive().isError()).isFalse());
        acknowledged.incrementAndGet();
      }
    } catch (UncheckedIOException closed) {
      // The server has shut down.
    }
  }

  private static long transfersSavedIn(Path dir) {
    try (var larder = new TestServer(builder -> builder.dir(dir).set("save", ""))) {
      RespClient client = larder.connect();
      assertThat(
              IntStream.range(0, 100)
                  .mapToLong(i -> client.run("INCRBY account:" + i + " 0").asLong())
                  .sum())
          .isZero();
      return client.run("INCRBY transfers 0").asLong();
    }
  }

  private static void awaitInfo(RespClient client, String line) {
    while (!client.run("INFO").asText().contains(line + "\r")) {
      Thread.onSpinWait();
    }
  }

  private TestServer start() {
    return new TestServer(
        builder ->
            builder
                .dir(folder)
                .set("loglevel", "nothing")
                .set("enable-debug-command", "yes")
                .disk(disk));
  }
}
