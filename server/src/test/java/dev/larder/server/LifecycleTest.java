package dev.larder.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.server.process.Guest;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LifecycleTest {
  @Test
  void aStopDuringTheStartLeavesNothingBehind(@TempDir Path folder) {
    Path pidFile = folder.resolve("pid");
    try (var server =
        LarderServer.builder()
            .port(0)
            .set("pidfile", pidFile.toString())
            .guest(new Quitter())
            .start()) {
      assertThat(server.awaitClose()).isTrue();
      assertThat(pidFile).doesNotExist();
    }
  }

  /// Stops the server before it listens, and lets that go as far as it can.
  private static final class Quitter implements Guest {
    @Override
    public void moveIn(Host host) {
      host.stop().run();
      while (Thread.getAllStackTraces().keySet().stream().anyMatch(Quitter::isStopping)) {
        Thread.onSpinWait();
      }
    }

    private static boolean isStopping(Thread thread) {
      return thread.getName().equals("larder-shutdown")
          && thread.getState() != Thread.State.BLOCKED;
    }

    @Override
    public void close() {}
  }
}
