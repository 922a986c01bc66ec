package dev.larder.engine.compat;

import dev.larder.engine.ManualClock;
import dev.larder.resp.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/// Real Redis on a free port, with a clock that stands still. `scripts/src/beside-redis` sets the
/// system properties that locate it.
final class RedisProcess implements AutoCloseable {
  private final Path folder;
  private final Path clock;
  private final int port;
  private final Process process;

  RedisProcess() {
    try {
      folder = Files.createTempDirectory("larder-redis");
      clock = Files.write(folder.resolve("clock"), new byte[Long.BYTES]);
      setClock(new ManualClock().millis());
      try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        port = free.getLocalPort();
      }
      var command = new ProcessBuilder(System.getProperty("redis.server"));
      command.command().addAll(List.of("--port", String.valueOf(port), "--bind", "127.0.0.1"));
      command.command().addAll(List.of("--save", "", "--enable-debug-command", "yes"));
      command.environment().put("LD_PRELOAD", System.getProperty("redis.preload"));
      command.environment().put("HELD_CLOCK", clock.toString());
      command.environment().put("LC_ALL", "C");
      process = command.directory(folder.toFile()).redirectOutput(Redirect.DISCARD).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Waits until the server listens.
  RespClient connect() {
    while (true) {
      try {
        return new RespClient(port);
      } catch (UncheckedIOException e) {
        if (!process.isAlive()) {
          throw new IllegalStateException("Redis exited with " + process.exitValue(), e);
        }
        LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
      }
    }
  }

  void setClock(long millis) {
    var bytes = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder()).putLong(millis);
    try {
      // Redis has the file mapped, so it must not be truncated.
      Files.write(clock, bytes.array(), StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    try (var files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
      Files.delete(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
