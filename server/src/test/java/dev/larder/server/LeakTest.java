package dev.larder.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.store.Memory;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// Starts, uses and closes many servers. `-Dservers=1000` also weighs the whole process.
@EnabledOnOs(OS.LINUX)
class LeakTest {
  private static final int SERVERS = Integer.getInteger("servers", 8);

  /// In a short run, the JVM's own warming up moves its memory more than a leak would.
  private static final int LEAST_SERVERS_TO_WEIGH = 1000;

  private static final long HEAP_NOISE_BYTES = 1 << 20;
  private static final long RESIDENT_NOISE_BYTES = 32 << 20;

  @TempDir Path folder;

  /// What this process holds.
  private record Holdings(
      int threads, long files, long storeBytes, long heapBytes, long residentBytes) {
    static Holdings now() throws IOException {
      long heapBytes = liveHeapBytes();
      try (var files = Files.list(Path.of("/proc/self/fd"))) {
        return new Holdings(
            ManagementFactory.getThreadMXBean().getThreadCount(),
            files.count(),
            Memory.exposedBytes(),
            heapBytes,
            readResidentBytes());
      }
    }

    /// The serial collector leaves some dead objects in place, except on every fourth run.
    private static long liveHeapBytes() {
      long least = Long.MAX_VALUE;
      for (int run = 0; run < 4; run++) {
        System.gc();
        long used =
            ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
        least = Math.min(least, used);
      }
      return least;
    }

    private static long readResidentBytes() throws IOException {
      String status = Files.readString(Path.of("/proc/self/status"));
      return 1024 * Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
    }
  }

  @Test
  void aClosedServerLeavesNothing() throws IOException {
    for (int i = 0; i <= SERVERS / 4; i++) {
      startUseAndClose();
    }
    Holdings before = Holdings.now();
    for (int i = 0; i < SERVERS; i++) {
      startUseAndClose();
    }
    Holdings after = Holdings.now();
    // The JVM's shared pools may add a thread or a file, but not one for each server.
    assertThat(after.threads - before.threads).as("threads").isLessThan(8);
    assertThat(after.files - before.files).as("files").isLessThan(8);
    assertThat(after.storeBytes).as("bytes of the store").isLessThanOrEqualTo(before.storeBytes);
    if (SERVERS >= LEAST_SERVERS_TO_WEIGH) {
      System.out.println("Before: " + before + "\nAfter:  " + after);
      assertThat(after.heapBytes - before.heapBytes).as("heap").isLessThan(HEAP_NOISE_BYTES);
      assertThat(after.residentBytes - before.residentBytes)
          .as("resident")
          .isLessThan(RESIDENT_NOISE_BYTES);
    }
  }

  /// Its clients are still there when it closes.
  private void startUseAndClose() {
    try (var larder =
        new TestServer(builder -> builder.dir(folder).appendOnly().set("loglevel", "nothing"))) {
      for (String request :
          List.of(
              "FLUSHALL",
              "SETRANGE text 100000 x",
              "ZADD scores 1 a",
              "EVAL 'return cjson.encode(ARGV)' 0 a",
              "WATCH text",
              "BGREWRITEAOF",
              "SUBSCRIBE news")) {
        assertThat(larder.connect().run(request).isError()).as(request).isFalse();
      }
      var unfinished = larder.connect();
      unfinished.sendRaw("PING\r\nBLPOP nothing 0\r\n*2\r\n$4\r\nECHO\r\n$9\r\nhalf");
      unfinished.receive();
    }
  }
}
