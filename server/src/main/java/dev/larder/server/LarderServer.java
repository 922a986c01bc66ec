package dev.larder.server;

import static java.util.Objects.requireNonNull;

import dev.larder.engine.Engine;
import dev.larder.engine.Environment;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.settings.EvictionPolicy;
import dev.larder.server.net.EngineLock;
import dev.larder.server.net.Network;
import dev.larder.server.settings.IoTransport;
import dev.larder.server.settings.ServerSettings;
import dev.larder.store.Hasher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/// A Larder server inside this JVM.
///
/// ```java
/// try (var server = LarderServer.builder().port(0).maxMemory(64 << 20).start()) {
///   connect("redis://localhost:" + server.port());
/// }
/// ```
public final class LarderServer implements AutoCloseable {
  private final ServerSettings settings;
  private final EngineLock lock = new EngineLock();
  private final Engine engine;
  private final Network network;
  private final System.Logger log;
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private volatile boolean failed;

  private LarderServer(Builder builder) {
    settings = builder.serverSettings;
    log = builder.log;
    var secrets = new SecureRandom();
    var environment =
        new Environment(
            builder.clock,
            System::nanoTime,
            new SplittableRandom(secrets.nextLong()),
            new Hasher(secrets),
            fault -> log.log(Level.ERROR, "A command failed. This is a bug in Larder.", fault));
    engine = new Engine(builder.engineSettings, environment);
    network = new Network(engine, lock, settings, log, this::fail);
  }

  public static Builder builder() {
    return new Builder();
  }

  /// The TCP port that the server listens on, or 0 if there is none.
  public int port() {
    return settings.port;
  }

  /// Waits until the server has been closed, and returns false if a fault made it stop.
  public boolean awaitClose() {
    return closed.join();
  }

  /// Closes every connection, ends every thread, and frees all memory.
  @Override
  public synchronized void close() {
    if (closed.isDone()) {
      return;
    }
    try {
      network.close();
      if (!failed) {
        engine.close();
      }
    } finally {
      closed.complete(!failed);
    }
  }

  private void fail(Throwable fault) {
    failed = true;
    log.log(
        Level.ERROR, "Stopping, since the data may be damaged. This is a bug in Larder.", fault);
    Thread.ofPlatform().name("larder-shutdown").start(this::close);
  }

  /// Collects a server's settings. It starts one server.
  public static final class Builder {
    private final EngineSettings engineSettings = new EngineSettings();
    private final ServerSettings serverSettings = new ServerSettings();
    private InstantSource clock = InstantSource.system();
    private System.Logger log = System.getLogger("dev.larder");

    private Builder() {}

    /// The TCP port, 6379 by default. With 0 the system picks a free one.
    public Builder port(int port) {
      if (port < 0 || port > 0xFFFF) {
        throw new IllegalArgumentException("port (" + port + ") is not between 0 and 65535");
      }
      serverSettings.port = port == 0 ? ServerSettings.ANY_PORT : port;
      return this;
    }

    /// The most memory that data may take; 0, the default, for no limit.
    public Builder maxMemory(long bytes) {
      if (bytes < 0) {
        throw new IllegalArgumentException(
            "maxMemory (" + bytes + ") is negative. Use 0 for no limit.");
      }
      engineSettings.maxMemoryBytes = bytes;
      return this;
    }

    /// The clock for deadlines, idle times and time-outs. The server's threads read it.
    public Builder clock(InstantSource clock) {
      this.clock = requireNonNull(clock);
      return this;
    }

    /// Where the server logs; by default the system logger `dev.larder`.
    public Builder log(System.Logger log) {
      this.log = requireNonNull(log);
      return this;
    }

    /// Sets a setting by its name in redis.conf.
    public Builder set(String name, String value) {
      String constant = value.toUpperCase(Locale.ROOT).replace('-', '_');
      switch (name) {
        case "port" -> serverSettings.port = Integer.parseInt(value);
        case "bind" -> serverSettings.bind = List.of(value.split(" "));
        case "io-threads" -> serverSettings.ioThreads = Integer.parseInt(value);
        case "io-transport" -> serverSettings.transport = IoTransport.valueOf(constant);
        case "maxmemory-policy" -> engineSettings.evictionPolicy = EvictionPolicy.valueOf(constant);
        case "maxmemory" ->
            maxMemory(
                Long.parseLong(constant.replaceFirst("[KMG]B$", ""))
                    << (constant.endsWith("KB")
                        ? 10
                        : constant.endsWith("MB") ? 20 : constant.endsWith("GB") ? 30 : 0));
        default -> throw new IllegalArgumentException("Unknown setting " + name);
      }
      return this;
    }

    EngineSettings engineSettings() {
      return engineSettings;
    }

    ServerSettings serverSettings() {
      return serverSettings;
    }

    /// Starts the server, which accepts connections once this returns.
    ///
    /// @throws UncheckedIOException if it cannot listen where it was told to
    public LarderServer start() {
      var server = new LarderServer(this);
      try {
        server.network.start();
        return server;
      } catch (IOException e) {
        server.close();
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }
  }
}
